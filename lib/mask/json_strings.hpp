#pragma once

#include "base/json.hpp"
#include "mask/masker.hpp"

namespace zero::mask {

/// Masks a value at a time: in the text of JSON, a secret may end in an escape that must stay whole.
void mask_strings(Json& value, const Masker& masker);
/// A report for stdout, with its last newline.
std::string masked_report(Json value, const Masker& masker);

}  // namespace zero::mask
