#include "tools/block_reader.hpp"

#include <cstring>

#include "base/utf8.hpp"

namespace zero::tools {
namespace {

constexpr size_t block_size = 128 * KiB;

}  // namespace

void BlockReader::start(const workspace::OpenFile& file, std::string_view name) {
  fd_ = file.fd.get();
  size_ = file.status.st_size;
  name_ = name;
  offset_ = start_ = given_ = filled_ = 0;
  at_end_ = false;
}

std::string_view BlockReader::next() {
  if (is_last()) return {};
  start_ = std::min(given_, margin);
  const size_t dropped = given_ - start_;
  std::memmove(buffer_.data(), buffer_.data() + dropped, filled_ - dropped);
  offset_ += dropped;
  filled_ -= dropped;
  for (given_ = 0; given_ == 0 && !at_end_;) {
    if (buffer_.size() < filled_ + block_size) buffer_.resize(filled_ + block_size);
    const std::string_view fresh = os::read_some(fd_, std::span(buffer_).subspan(filled_, block_size), name_);
    const void* last_newline = memrchr(fresh.data(), '\n', fresh.size());
    filled_ += fresh.size();
    // Going by the size saves a read for each file. Files in /proc claim a size of 0.
    at_end_ = fresh.empty() || offset_ + filled_ == size_;
    if (at_end_) break;
    if (last_newline) {
      given_ = static_cast<const char*>(last_newline) - buffer_.data() + 1;
    } else if (filled_ > start_ + max_line + margin) {
      given_ = utf8::head(surroundings(), start_ + max_line).size();
    }
  }
  if (given_ == 0) given_ = filled_;
  return surroundings().substr(start_, given_ - start_);
}

std::optional<BinaryFormat> binary_format_of_file(std::string_view start) {
  return contains(start.substr(0, 8 * KiB), std::string_view("\0", 1)) ? binary_format_of(start)
                                                                       : std::nullopt;
}

}  // namespace zero::tools
