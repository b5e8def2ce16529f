#include "os/append_log.hpp"

#include <fcntl.h>
#include <unistd.h>
#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/signals.hpp"

namespace zero::os {
namespace {

constexpr size_t max_log_line = GiB;

}  // namespace

AppendLog::AppendLog(Path path) : path_(std::move(path)), file_(open_private_file(path_, O_RDWR | O_APPEND)) {
  const size_t stored = status_of(file_).st_size;
  size_ = start_of_line_at(stored);
  name_synced_ = size_ > 0;
  if (size_ < stored && ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) {
    throw SystemError(concat("cannot drop the torn last line of ", path_));
  }
}

void AppendLog::append(std::string line) {
  try {
    write_all(file_.get(), line += '\n', path_.native());
  } catch (const Error&) {
    // The next line would be glued to whatever part of this one was written.
    std::ignore = ftruncate(file_.get(), static_cast<off_t>(size_));
    throw;
  }
  size_ += line.size();
}

void AppendLog::sync() {
  if (fdatasync(file_.get()) != 0) throw SystemError(concat("cannot sync ", path_));
  if (!std::exchange(name_synced_, true)) sync_directory(AT_FDCWD, path_.parent_path());
}

std::string AppendLog::last_line() const {
  if (size_ == 0) return "";
  const size_t start = start_of_line_at(size_ - 1);
  return read_at(file_, start, size_ - 1 - start, path_.native());
}

size_t AppendLog::start_of_line_at(size_t offset) const {
  while (offset > 0) {
    const size_t size = std::min(offset, 4 * KiB);
    offset -= size;
    const size_t newline = read_at(file_, offset, size, path_.native()).rfind('\n');
    if (newline != std::string::npos) return offset + newline + 1;
  }
  return 0;
}

LogReader::LogReader(Path path, size_t offset)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
      lines_(max_log_line),
      read_(offset) {
  if (!file_ && errno != ENOENT) throw SystemError(concat("cannot read ", path_));
}

std::optional<std::string_view> LogReader::next() {
  while (file_) {
    if (const std::optional<std::string_view> line = lines_.next()) return line;
    throw_if_stopped();
    const std::string more = read_at(file_, read_, 64 * KiB, path_.native());
    if (more.empty()) break;
    read_ += more.size();
    lines_.feed(more);
  }
  // The next writer may drop a torn line, so it is read afresh next time.
  read_ = offset();
  lines_ = LineBuffer(max_log_line);
  return std::nullopt;
}

}  // namespace zero::os
