#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

// Changing text the way its owner wrote it. The model sees neither CRs nor a BOM and mixes up tabs and
// spaces; the file keeps its own, and every byte that the edit isn't about.
namespace zero::tools {

/// How the text that an edit works on relates to the file, if the model saw that masked.
struct View {
  /// The file's bytes for a part of the text.
  std::function<std::string_view(std::string_view part)> original = [](std::string_view part) {
    return part;
  };
  /// What to write for the model's new text, which takes the place of the part `replaced`.
  std::function<std::string(std::string_view replaced, std::string_view written)> restored =
      [](std::string_view /*replaced*/, std::string_view written) { return std::string(written); };
};

/// The text that an edit seeks has no place in the file, or several.
class NoUniqueMatch : public Error {
 public:
  using Error::Error;
};

/// `content` with `from` replaced by `to`. Unless `all`, `from` must occur once. If it occurs nowhere, text
/// that looks the same is taken, or a unique run of lines that differs only in white space at their ends.
/// Throws an Error for the model.
std::string replace_text(std::string_view content, std::string_view from, std::string_view to, bool all,
                         const View& view = {});

/// New content for a whole file, with the BOM and the CRLF endings that `old` had.
std::string in_style_of(std::string_view old, std::string_view content);

struct Line {
  std::string_view text;
  std::string_view ending;  ///< empty on a last line that has none
};

std::vector<Line> lines_of(std::string_view text);

/// Learns from lines that matched loosely how the model's indentation translates to the file's.
class Indentation {
 public:
  void learn(std::string_view sent, std::string_view actual);
  std::string apply(std::string_view line) const;

 private:
  std::map<std::string, std::string, std::less<>> known_;
  size_t spaces_per_tab_ = 0;
};

}  // namespace zero::tools
