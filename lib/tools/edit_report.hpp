#pragma once

#include <string>
#include <string_view>

#include "mask/masker.hpp"

// The numbered lines with which an edit answers, so that the model needn't read the file again.
namespace zero::tools {

/// The lines of `after` that differ from `before`, each run with a line around it.
std::string changed_lines(std::string_view before, std::string_view after, const mask::Masker& masker);

/// For an old text that has no place or several: the lines where it starts, or else the most similar ones.
/// It is empty if nothing is similar.
std::string nearest_lines(std::string_view content, std::string_view sought, const mask::Masker& masker);

}  // namespace zero::tools
