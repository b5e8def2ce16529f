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
  /// For taking up a broken stream: the id of the last whole event, and the wait that the server asked for.
  const std::string& last_id() const { return last_id_; }
  std::optional<int64_t> retry_milliseconds() const { return retry_; }

 private:
  void take(std::string_view line);
  void dispatch();

  Handler on_event_;
  std::string partial_line_;
  std::string name_;
  std::string data_;
  std::string stray_;
  std::optional<std::string> id_;
  std::string last_id_;
  std::optional<int64_t> retry_;
  bool after_cr_ = false;
  bool at_start_ = true;
};

}  // namespace zero::net
