#include "tools/search_output.hpp"

#include "base/utf8.hpp"

namespace zero::tools {

bool SearchOutput::add(std::string_view bytes) {
  const std::string line = utf8::escaped(bytes);
  output_.truncated = lines_ == max_lines_ || output_.text.size() + line.size() > max_bytes_;
  if (output_.truncated) return false;
  output_.text.append(line) += '\n';
  ++lines_;
  return true;
}

void SearchOutput::add_context(std::string_view bytes) {
  const std::string line = utf8::escaped(bytes);
  if (output_.text.size() + line.size() <= max_bytes_) output_.text.append(line) += '\n';
}

ToolOutput SearchOutput::finish(const workspace::WalkReport& walk, const Strings& skipped,
                                std::string_view advice) && {
  std::string& text = output_.text;
  if (lines_ == 0) text = "[nothing found]\n";
  if (output_.truncated) {
    text += concat("[truncated: showing ", lines_, ", dropped the next and stopped there, having seen ",
                   walk.seen, " entries; ", advice, "]\n");
  } else if (walk.hit_bound) {
    text += concat("[truncated: the search met its limit on time or on the size of a directory, having seen ",
                   walk.seen, " entries; name a smaller directory]\n");
  }
  output_.truncated |= walk.hit_bound;
  Strings all_skipped = skipped;
  if (walk.unreadable_directories > 0)
    all_skipped.push_back(count_of(walk.unreadable_directories, "unreadable directory"));
  if (!all_skipped.empty()) text += concat("[skipped ", join(all_skipped, ", "), "]\n");
  return std::move(output_);
}

}  // namespace zero::tools
