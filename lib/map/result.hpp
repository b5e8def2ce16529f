#pragma once

#include "child/exec.hpp"
#include "mask/masker.hpp"

namespace zero::map {

/// The fields of a result that follow its index, masked and on one line: `"input":...,"cost":...`.
std::string result_fields(std::string_view record, const child::RunSummary& run, bool answer_is_json,
                          const mask::Masker& masker);

}  // namespace zero::map
