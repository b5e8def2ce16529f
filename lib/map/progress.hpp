#pragma once

#include <set>

#include "os/clock.hpp"
#include "os/environment.hpp"

namespace zero::map {

/// A map's stderr: its warnings, and on a terminal one line that is drawn over and over.
class Progress {
 public:
  explicit Progress(const os::Environment& environment);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Gives the time at which to call it again, if it is too early.
  os::Deadline show(const std::string& line);
  /// Call it before anything else is printed.
  void clear();
  /// Every run gives the same warnings about the set-up, so each is printed once.
  void warn(const std::string& message);

 private:
  void draw(const std::string& line);

  bool is_watched_;
  Duration pause_;
  os::Deadline quiet_until_ = os::Deadline::after(0ms);
  std::string shown_;
  std::set<std::string> warned_;
};

}  // namespace zero::map
