#pragma once

#include <algorithm>

#include "net/stream.hpp"

namespace zero::test {

/// A peer that sends `bytes`, the `first` few in one piece and the rest in pieces of `step`, and then closes.
class MemoryStream : public net::Stream {
 public:
  MemoryStream(std::string_view bytes, size_t first, size_t step)
      : bytes_(bytes), size_(first), step_(step) {}

  std::string_view read(std::span<char> buffer, Duration /*timeout*/) override {
    const size_t size = bytes_.copy(buffer.data(), std::min(size_, buffer.size()));
    bytes_.remove_prefix(size);
    size_ = step_;
    return {buffer.data(), size};
  }
  void write(std::string_view /*bytes*/, Duration /*timeout*/) override {}
  bool has_pending_input() const override { return true; }

 private:
  std::string_view bytes_;
  size_t size_;
  size_t step_;
};

}  // namespace zero::test
