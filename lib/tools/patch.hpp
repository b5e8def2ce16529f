#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {

struct HunkLine {
  char kind;  ///< ' ', '-' or '+'
  std::string text;
};

struct Hunk {
  std::vector<HunkLine> lines;
  std::optional<size_t> position;  ///< how many lines a unified diff says come before it
  Strings anchors;                 ///< lines that come before it, in order
  bool at_end = false;
  std::optional<bool> final_newline;  ///< whether the file is to end with one, if the hunk says
};

struct FilePatch {
  std::string from;  ///< empty for a new file
  std::string to;    ///< empty for a deleted one
  std::vector<Hunk> hunks;
  std::optional<bool> executable;
};

/// A unified diff, or the "*** Begin Patch" format. Throws an Error that names the line.
std::vector<FilePatch> parse_patch(std::string_view text);

/// Lines that a hunk doesn't change keep their bytes. Throws an Error if a hunk has no place, or several.
std::string apply_hunks(std::string_view content, const std::vector<Hunk>& hunks, const View& view = {});

}  // namespace zero::tools
