#pragma once

#include <optional>
#include "session/records.hpp"

namespace zero::session {

/// What a listing knows of a session. All of it can be worked out again from the session's directory.
struct Summary {
  std::string id;
  std::string created_at;  ///< both in the form of os::rfc3339, so that they sort as text
  std::string updated_at;
  std::string status;  ///< of the last run: as in run_end, or "running" or "killed"; empty if unknown
  std::string kind;    ///< "fork", "child", one of the Go program's, or empty
  std::string title;
  std::string cwd;
  std::string project;  ///< the checkout that `cwd` is a worktree of, if it is one
  std::string provider;
  std::string model;
  std::string job;
  std::string tag;
  std::string parent;
  int64_t depth = 0;
  int64_t events = 0;  ///< the last sequence number

  void add(const Record& record);
  bool is_in(const Path& workspace) const {
    return cwd == workspace.native() || project == workspace.native();
  }

  /// The title of a job's run holds the job's id, where a person knows its name.
  std::string shown_title() const {
    return title.starts_with("cron:") && !job.empty() ? "cron:" + job : title;
  }

  std::string to_json() const;
  /// False if the line is no summary. It fills in this object, to spare allocations.
  bool read_json(std::string_view line);
  /// Reads the whole log. The status of a run that has no end is "running".
  static Summary of_directory(const Path& directory, const RecordSource& records = {});
};

}  // namespace zero::session
