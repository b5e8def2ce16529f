#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/path.hpp"
#include "os/append_log.hpp"

namespace zero::session {

constexpr int format_version = 1;

/// The events.jsonl of one session, for writing.
class Log {
 public:
  /// Starts a new session in `data_folder`.
  explicit Log(const Path& data_folder);

  const std::string& id() const { return id_; }
  void append(std::string_view type, Json payload);
  void sync() { file_.sync(); }

 private:
  std::string id_;
  os::AppendLog file_;
  int64_t sequence_ = 0;
};

}  // namespace zero::session
