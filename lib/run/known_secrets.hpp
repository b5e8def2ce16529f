#pragma once

#include "mask/masker.hpp"
#include "os/environment.hpp"
#include "workspace/stock.hpp"

namespace zero::run {

void learn_environment(mask::Masker& masker, const os::Environment& environment);
/// Reads the files of a stock, the smallest first, within bounds for each and for all. It never blocks. A
/// file that is too large, unreadable or not regular is passed over: its name still guards it.
void learn_secret_files(mask::Masker& masker, const workspace::Stock& stock);
/// Of the secret files outside the workspace, only one with a second name may be readable inside it.
void learn_hard_linked_files(mask::Masker& masker, const workspace::Stock& stock);

}  // namespace zero::run
