#include "undo/file_stats.hpp"

#include <algorithm>
#include "base/line_diff.hpp"
#include "undo/blobs.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {
namespace {

constexpr int64_t largest_counted_file = 2 * MiB;
constexpr int64_t most_counted_bytes = 32 * MiB;
constexpr Duration longest_count = 2s;

class LineCounter {
 public:
  explicit LineCounter(const Blobs& blobs) : blobs_(blobs) {}

  /// False if the lines were not counted.
  bool count(const FileState& before, const FileState& after, FileStat& stat) {
    const std::optional<std::string> old_text = text_of(before);
    const std::optional<std::string> new_text = old_text ? text_of(after) : std::nullopt;
    if (!new_text) return false;
    for (const DiffLine& line : diff_lines(*old_text, *new_text)) {
      stat.added_lines += line.sign == '+';
      stat.removed_lines += line.sign == '-';
    }
    return true;
  }

 private:
  std::optional<std::string> text_of(const FileState& state) {
    if (!state.has_content()) return "";
    if (state.size > std::min(largest_counted_file, bytes_left_) || deadline_.passed()) return std::nullopt;
    bytes_left_ -= state.size;
    std::optional<std::string> content = blobs_.get(state.blob);
    return content && content->find('\0') == npos ? std::move(content) : std::nullopt;
  }

  const Blobs& blobs_;
  int64_t bytes_left_ = most_counted_bytes;
  os::Deadline deadline_ = os::Deadline::after(longest_count);
};

}  // namespace

std::vector<FileStat> file_stats(const Path& session_folder, const Timeline& timeline, int64_t sequence) {
  const Blobs blobs(session_folder);
  LineCounter counter(blobs);
  std::vector<FileStat> stats;
  for (const Path& path : timeline.paths()) {
    std::vector<Transition> own = timeline.of(path, std::nullopt);
    std::erase_if(own, [&](const Transition& one) { return one.sequence <= sequence || !one.is_ours(); });
    if (own.empty()) continue;
    const FileState& before = own.front().before;
    const FileState& after = own.back().after;
    if (before.same_as(after) || (!before.has_content() && !after.has_content())) continue;
    FileStat& stat = stats.emplace_back(FileStat{shown(path, timeline.folder())});
    if (!before.has_content()) stat.kind = FileStat::Kind::added;
    if (!after.has_content()) stat.kind = FileStat::Kind::deleted;
    stat.binary = !counter.count(before, after, stat);
  }
  return stats;
}

}  // namespace zero::undo
