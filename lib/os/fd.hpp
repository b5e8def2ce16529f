#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace zero::os {

/// An owned file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd();

  int get() const { return fd_; }
  /// Gives up the ownership.
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

struct Pipe {
  Pipe();
  Fd reader;
  Fd writer;
};

/// What one read gave, which is empty only at the end. `name` is for the error message.
std::string_view read_some(int fd, std::span<char> buffer, std::string_view name);
void write_all(int fd, std::string_view bytes, std::string_view name);

/// Closes every descriptor above the standard three, except those in `kept`.
void close_other_descriptors(std::vector<int> kept);

/// Lets this process hold as many descriptors as its hard limit allows.
void raise_open_file_limit();
/// Takes that back, since a program that uses select() breaks on a high descriptor.
void restore_open_file_limit();

}  // namespace zero::os
