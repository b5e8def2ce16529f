#pragma once

#include <map>
#include <set>

#include "base/path.hpp"

// A run's temp directory lies wherever its $TMPDIR says, and other runs must find it in order to hide it. So
// one that is not in a usual place is recorded, by links where every run looks.
namespace zero::os {

/// Starts the name of each run's temp directory.
constexpr std::string_view run_directory_prefix = "zero-run-";
constexpr size_t run_directory_digits = 6;

bool is_run_directory_name(std::string_view name);
/// The part of `path` that is some run's temp directory, whoever's it is. Empty if there is none.
Path run_directory_in(const Path& path);
/// The directory that holds all of this user's in `parent`.
Path group_in(const Path& parent);

/// Records the temp directory at the canonical `path` unless it will be found anyway, and returns the links.
/// They are to be removed after it.
std::set<Path> record_run_directory(const Path& path);

/// Finds the directories in which runs keep their temp files, as far as this user could read them.
class TempPlaces {
 public:
  /// Each is a user's group, or the directory of a run that could have none.
  std::set<Path> current();

 private:
  struct Listing {
    std::filesystem::file_time_type changed_at;
    std::set<Path> places;
    std::set<Path> private_tmps;  ///< those that systemd gives its services
  };

  void add_from(const Path& parent, std::set<Path>& places);

  std::map<Path, Listing> listings_;
};

}  // namespace zero::os
