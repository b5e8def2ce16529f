#include "tools/seen_files.hpp"

#include "base/encoding.hpp"

namespace zero::tools {
namespace {

constexpr size_t max_seen_bytes = 2 * max_changed_file_size;

}  // namespace

std::string version_of(const os::Stat& status) {
  // The change time is the one that no program can set back.
  return concat(status.st_dev, " ", status.st_ino, " ", status.st_size, " ", status.st_ctim.tv_sec, " ",
                status.st_ctim.tv_nsec);
}

void SeenFiles::note_read(const Path& path, const workspace::OpenFile& file) {
  const std::string version = version_of(file.status);
  if (const auto size = static_cast<size_t>(file.status.st_size); size > 0 && size <= max_changed_file_size) {
    std::string content = os::read_at(file.fd, 0, size, path.native());
    // A write since the file was opened may have come after the model's lines were read.
    if (version_of(os::status_of(file.fd)) == version) return keep(path, std::move(content));
  }
  keep(path, "");
  if (file.status.st_size > 0) files_[path] = {.version = version};
}

void SeenFiles::note_written(const Path& path, std::string content) {
  keep(path, std::move(content));
}

void SeenFiles::keep(const Path& path, std::string content) {
  Seen& seen = files_[path];
  kept_bytes_ -= seen.content ? seen.content->size() : 0;
  seen = {};
  if (kept_bytes_ + content.size() > max_seen_bytes) {
    for (auto& [other_path, other] : files_) {
      if (other.content) other.hash = sha256(*std::exchange(other.content, std::nullopt));
    }
    kept_bytes_ = 0;
  }
  kept_bytes_ += content.size();
  seen.content = std::move(content);
}

bool SeenFiles::changed_since_seen(const Path& path, const os::Stat& status, std::string_view content) const {
  if (!has_seen(path)) return false;
  const Seen& seen = files_.at(path);
  if (seen.content) return *seen.content != content;
  return seen.hash.empty() ? seen.version != version_of(status) : seen.hash != sha256(content);
}

}  // namespace zero::tools
