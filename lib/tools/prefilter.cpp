#include "tools/prefilter.hpp"

#include <unistd.h>

#include <utility>

#include "base/utf8.hpp"
#include "os/parallel.hpp"
#include "os/signals.hpp"
#include "tools/block_reader.hpp"

namespace zero::tools {
namespace {

constexpr size_t files_per_batch = 1024;

}  // namespace

bool Prefilter::add(const workspace::Location& file) {
  batch_.push_back({file});
  return batch_.size() < files_per_batch || flush();
}

bool Prefilter::flush() {
  os::parallel_for_chunks(batch_.size(), std::bind_front(&Prefilter::look_through, this));
  const std::vector<File> batch = std::exchange(batch_, {});
  size_t searched = 0;
  for (const auto& [location, without_match] : batch) {
    os::throw_if_stopped();
    // A file that holds secrets is searched as it reads, so that no result depends on their values.
    if (without_match &&
        !workspace_.secrets().stand_in_of(location.path, *without_match, location.candidate_name))
      continue;
    ++searched;
    if (!search_(location)) return false;
  }
  pays_ = searched * 3 <= batch.size();
  return true;
}

/// This runs on any thread.
void Prefilter::look_through(size_t first, size_t end) {
  std::string buffer;
  std::string_view open_path;
  os::Fd directory;
  for (size_t i = first; i < end; ++i) {
    const workspace::Location& location = batch_[i].location;
    const std::string_view path = location.path.native();
    try {
      if (const std::string_view parent = path.substr(0, path.rfind('/') + 1); parent != open_path) {
        directory = workspace_.open_directory({location.path.parent_path(), "", location.root});
        open_path = parent;
      }
      if (const std::optional<workspace::OpenFile> file = workspace::open_unjudged(directory, location))
        batch_[i].without_match = status_if_without_match(*file, buffer);
    } catch (const std::exception&) {
      // The real search meets the same fault, and counts it.
    }
  }
}

/// A large file is left to the real search, which watches the clock. So is one that may be binary, or that
/// claims a size of 0, as those in /proc do.
std::optional<os::Stat> Prefilter::status_if_without_match(const workspace::OpenFile& file,
                                                           std::string& buffer) const {
  if (file.status.st_size == 0 || std::cmp_greater(file.status.st_size, BlockReader::max_line))
    return std::nullopt;
  buffer.resize(file.status.st_size);
  const bool is_text =
      read(file.fd.get(), buffer.data(), buffer.size()) == std::ssize(buffer) && buffer.find('\0') == npos;
  return is_text && !has_match_(utf8::without_bom(buffer)) ? std::optional(file.status) : std::nullopt;
}

}  // namespace zero::tools
