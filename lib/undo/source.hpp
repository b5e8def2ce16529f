#pragma once

#include <optional>
#include "os/file.hpp"

namespace zero::undo {

/// Bytes that may be too many to hold in memory: a file's, a part of one's, or a link's target.
class ByteSource {
 public:
  /// Nothing if `name` is neither a regular file nor a link, or can't be read. A link is not followed.
  static std::optional<ByteSource> open(int directory, const char* name);
  /// Keeps only `size` bytes from `offset`.
  void narrow(size_t offset, size_t size);

  const os::Stat& status() const { return status_; }
  size_t size() const { return size_; }
  /// Fewer bytes than asked for only at the end.
  std::string read(size_t offset, size_t size) const;
  std::string read_all() const { return read(0, size_); }
  void visit_pieces(const std::function<void(std::string_view)>& take) const;
  bool same_as(const ByteSource& other) const;
  /// Shares the blocks where the file system can.
  void copy_to(const os::Fd& target) const;

 private:
  ByteSource() = default;

  os::Stat status_{};
  std::string name_;
  os::Fd file_;
  std::string link_target_;
  size_t start_ = 0;
  size_t size_ = 0;
};

}  // namespace zero::undo
