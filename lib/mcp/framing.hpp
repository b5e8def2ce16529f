#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/line_buffer.hpp"

namespace zero::mcp {

/// Cuts a client's stream into messages: a line each, or as long as a Content-Length header says.
class Framer {
 public:
  explicit Framer(size_t limit) : limit_(limit), lines_(limit) {}

  void feed(std::string_view bytes) { lines_.feed(bytes); }
  /// Throws an Error for a message over the limit, after which the stream can't be followed.
  std::optional<std::string> next();

 private:
  size_t limit_;
  LineBuffer lines_;
  std::optional<size_t> claimed_;
  bool in_body_ = false;
};

}  // namespace zero::mcp
