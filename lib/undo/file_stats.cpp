#include "undo/file_stats.hpp"

#include <algorithm>
#include "base/line_diff.hpp"
#include "undo/revert.hpp"

namespace zero::undo {
namespace {

constexpr int64_t largest_counted_file = 2 * MiB;
constexpr int64_t most_counted_bytes = 32 * MiB;
constexpr Duration longest_count = 2s;

class LineCounter {
 public:
  explicit LineCounter(const Blobs& blobs) : blobs_(blobs) {}

  /// False if the lines were not counted.
  bool count(const NetChange& change, FileStat& stat) {
    const std::optional<std::string> old_text = text_of(change.before);
    const std::optional<std::string> new_text = old_text ? text_of(change.after) : std::nullopt;
    if (!new_text) return false;
    for (const DiffLine& line : diff_lines(*old_text, *new_text)) {
      stat.added_lines += line.sign == '+';
      stat.removed_lines += line.sign == '-';
    }
    return true;
  }

 private:
  std::optional<std::string> text_of(const Revision& revision) {
    const FileState& state = revision.state;
    if (!state.has_content()) return "";
    if (state.size > std::min(largest_counted_file, bytes_left_) || deadline_.passed()) return std::nullopt;
    bytes_left_ -= state.size;
    std::optional<std::string> content = revision.read(blobs_);
    return content && content->find('\0') == npos ? std::move(content) : std::nullopt;
  }

  const Blobs& blobs_;
  int64_t bytes_left_ = most_counted_bytes;
  os::Deadline deadline_ = os::Deadline::after(longest_count);
};

}  // namespace

std::vector<FileStat> file_stats(const Path& session_directory, const Timeline& timeline, int64_t sequence) {
  const Blobs blobs(session_directory);
  LineCounter counter(blobs);
  std::vector<FileStat> stats;
  for (const Path& path : timeline.paths()) {
    std::vector<Transition> since = timeline.of(path, std::nullopt);
    std::erase_if(since, [&](const Transition& one) { return one.sequence <= sequence; });
    const std::optional<NetChange> change = net_change(std::move(since), blobs);
    if (!change) continue;
    const FileState& before = change->before.state;
    const FileState& after = change->after.state;
    if (!before.has_content() && !after.has_content()) continue;
    FileStat& stat = stats.emplace_back(FileStat{shown(path, timeline.directory())});
    if (!before.has_content()) stat.kind = FileStat::Kind::added;
    if (!after.has_content()) stat.kind = FileStat::Kind::deleted;
    stat.binary = !counter.count(*change, stat);
  }
  return stats;
}

}  // namespace zero::undo
