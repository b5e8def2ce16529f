#pragma once

#include "config/settings.hpp"
#include "os/lock.hpp"
#include "os/temp_folder.hpp"

namespace zero::map {

/// The folder in which one map keeps its state, locked for as long as this object lives. Taking it clears
/// away those of maps that have long been left alone.
class Home {
 public:
  /// `key` stands for all that the map asks. Unless it `resumes`, the results so far are set aside. If
  /// another process has it, that is an Error (Exit::try_later).
  Home(const std::string& key, bool resumes, const os::Environment& environment, const config::Warn& warn);

  const Path& folder() const { return folder_; }
  Path results_file() const { return folder_ / "results.jsonl"; }
  /// The results that were set aside, newest first.
  std::vector<Path> earlier_results_files() const;
  /// When the map was started for the first time.
  std::filesystem::file_time_type created() const;
  /// If not, there was nowhere to write, and the folder ends with this object.
  bool is_kept() const { return !stand_in_.exists(); }

 private:
  void take(const Path& data_folder, const std::string& key, bool resumes);
  void set_results_aside() const;

  os::TempFolder stand_in_;
  Path folder_;
  std::optional<os::Lock> lock_;
};

}  // namespace zero::map
