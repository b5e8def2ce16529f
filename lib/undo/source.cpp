#include "undo/source.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <climits>
#include "base/text.hpp"
#include "os/signals.hpp"

namespace zero::undo {
namespace {

constexpr size_t piece_size = 64 * KiB;

}  // namespace

std::optional<ByteSource> ByteSource::open(int directory, const char* name) {
  ByteSource source;
  source.name_ = name;
  // Merely opening a device can act on it, so look first.
  if (fstatat(directory, name, &source.status_, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  if (S_ISLNK(source.status_.st_mode)) {
    std::string target(PATH_MAX, '\0');
    const ssize_t size = readlinkat(directory, name, target.data(), target.size());
    if (size < 0) return std::nullopt;
    source.size_ = size;
    source.link_target_ = target.substr(0, size);
    return source;
  }
  if (!S_ISREG(source.status_.st_mode)) return std::nullopt;
  source.file_ = os::Fd(openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!source.file_) return std::nullopt;
  source.status_ = os::status_of(source.file_);
  source.size_ = source.status_.st_size;
  if (!S_ISREG(source.status_.st_mode)) return std::nullopt;
  return source;
}

void ByteSource::narrow(size_t offset, size_t size) {
  start_ = std::min(offset, size_);
  size_ = std::min(size, size_ - start_);
}

std::string ByteSource::read(size_t offset, size_t size) const {
  if (offset >= size_) return "";
  size = std::min(size, size_ - offset);
  return file_ ? os::read_at(file_, start_ + offset, size, name_)
               : link_target_.substr(start_ + offset, size);
}

void ByteSource::visit_pieces(const std::function<void(std::string_view)>& take) const {
  for (size_t offset = 0; offset < size_; offset += piece_size) {
    os::throw_if_stopped();
    take(read(offset, piece_size));
  }
}

bool ByteSource::same_as(const ByteSource& other) const {
  if (size_ != other.size_) return false;
  for (size_t offset = 0; offset < size_; offset += piece_size) {
    if (read(offset, piece_size) != other.read(offset, piece_size)) return false;
  }
  return true;
}

void ByteSource::copy_to(const os::Fd& target) const {
  size_t done = 0;
  while (file_ && done < size_) {
    auto offset = static_cast<off_t>(start_ + done);
    const ssize_t copied = copy_file_range(file_.get(), &offset, target.get(), nullptr, size_ - done, 0);
    if (copied <= 0) break;
    done += copied;
  }
  // The kernel doesn't copy between all file systems. If it failed for a real fault, this reports it.
  for (; done < size_; done += piece_size)
    os::write_all(target.get(), read(done, piece_size), concat("a copy of ", name_));
}

}  // namespace zero::undo
