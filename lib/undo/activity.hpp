#pragma once

#include <map>
#include "os/lock.hpp"
#include "session/log.hpp"
#include "undo/footprint.hpp"

namespace zero::undo {

/// A time in which a command, a file tool or a rewind could write.
struct Activity {
  std::string session;
  std::string caller;  ///< the session that started it as a specialist
  os::Time from;
  os::Time until = os::Time::max();
  bool was_killed = false;  ///< `until` is then when its run died, or was found dead
  std::vector<Path> roots;  ///< where a command may write; none for the others
  Footprint footprint;
  std::map<Path, os::Time> found;  ///< when each file that it names had last changed, as it started
};

/// Tells all other runs of an activity, which lasts as long as this object, so that they don't take its
/// changes for their own. If that can't be written, they are left to judge as they do a user's changes.
class Announcement {
 public:
  Announcement(const session::Log& log, const std::vector<Path>& roots, const Footprint& footprint);
  Announcement(const Announcement&) = delete;
  Announcement& operator=(const Announcement&) = delete;
  ~Announcement();

 private:
  Path path_;
  std::optional<os::Lock> lock_;
};

// `shared` is $DATA/undo.

/// At least those that overlap a command whose changes are yet to be recorded.
std::vector<Activity> read_activities(const Path& shared);
/// Removes all the others.
void forget_activities(const Path& shared);

}  // namespace zero::undo
