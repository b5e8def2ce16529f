#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace zero::net {

/// Parses Server-Sent Events from pieces that may be cut anywhere.
class SseParser {
 public:
  static constexpr size_t max_event_size = 64 * MiB;
  using Handler = std::function<void(std::string_view name, std::string_view data)>;

  explicit SseParser(Handler on_event) : on_event_(std::move(on_event)) {}

  void feed(std::string_view bytes);
  /// At a clean end of the body, delivers a last event that lacks its blank line.
  void finish();
  /// The start of the lines that were not SSE at all, such as a bare JSON error.
  const std::string& stray_text() const { return stray_; }

 private:
  void take(std::string_view line);
  void dispatch();

  Handler on_event_;
  std::string partial_line_;
  std::string name_;
  std::string data_;
  std::string stray_;
  bool after_cr_ = false;
  bool at_start_ = true;
};

}  // namespace zero::net
