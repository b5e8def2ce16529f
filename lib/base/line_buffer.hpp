#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero {

/// Cuts a stream that arrives in pieces into lines, in time linear in its length.
class LineBuffer {
 public:
  explicit LineBuffer(size_t max_line) : max_line_(max_line) {}

  void feed(std::string_view bytes);
  /// The next whole line, without its ending; valid until the next feed(). Throws an Error, and forgets what
  /// it holds, once a line has outgrown the limit.
  std::optional<std::string_view> next();
  /// What follows the last whole line that was given.
  std::string_view rest() const { return std::string_view(bytes_).substr(given_); }

 private:
  size_t max_line_;
  std::string bytes_;
  size_t given_ = 0;
  size_t searched_ = 0;
};

}  // namespace zero
