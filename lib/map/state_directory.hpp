#pragma once

#include "config/settings.hpp"
#include "os/lock.hpp"
#include "os/temp_directory.hpp"

namespace zero::map {

/// The directory in which one map keeps its state, locked for as long as this object lives. Taking it clears
/// away those of maps that have long been left alone.
class StateDirectory {
 public:
  /// `key` stands for all that the map asks. Unless it `resumes`, the results so far are set aside. If
  /// another process has it, that is an Error (Exit::try_later).
  StateDirectory(const std::string& key, bool resumes, const os::Environment& environment,
                 const config::Warn& warn);

  const Path& directory() const { return directory_; }
  Path results_file() const { return directory_ / "results.jsonl"; }
  /// The results that were set aside, newest first.
  std::vector<Path> earlier_results_files() const;
  /// When the map was started for the first time.
  std::filesystem::file_time_type created() const;
  /// If not, there was nowhere to write, and the directory ends with this object.
  bool is_kept() const { return !stand_in_.exists(); }

 private:
  void take(const Path& data_directory, const std::string& key, bool resumes);
  void set_results_aside() const;

  os::TempDirectory stand_in_;
  Path directory_;
  std::optional<os::Lock> lock_;
};

}  // namespace zero::map
