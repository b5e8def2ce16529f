#pragma once

#include <map>
#include "session/summary.hpp"
#include "undo/state.hpp"

namespace zero::undo {

/// One step in the life of a path.
struct Transition {
  enum class Author {
    run,
    rewind,
    meanwhile,  ///< someone else, before a run's changes were recorded; that run may have changed it too
    later,      ///< someone else, at any other time
  };

  int64_t sequence;  ///< of the record that it belongs to
  Author author;
  FileState before;
  FileState after;

  bool is_ours() const { return author == Author::run || author == Author::rewind; }
};

/// A guarded path was put back after a command, though the change may have been the user's.
struct Displacement {
  int64_t sequence;
  FileState displaced;
  FileState put_back;
};

/// What became of each file that a session touched. A log holds sightings of files; who changed a file
/// between two of them is told from its change time.
class Timeline {
 public:
  Timeline(const Path& session_folder, const session::Summary& summary);

  /// The workspace of the latest run.
  const Path& folder() const { return folder_; }
  std::vector<Path> paths() const;
  /// In order, and ending in `now` if that is given.
  std::vector<Transition> of(const Path& path, const std::optional<FileState>& now) const;
  /// In order. They are no part of the transitions.
  std::vector<Displacement> displacements_of(const Path& path) const;
  /// What is at the path now. Its content is hashed, unless it was too large or too secret to keep before.
  FileState present_state(const Path& path) const;
  /// Sentences on what the records after `sequence` leave out.
  Strings gaps_after(int64_t sequence) const;
  /// Whether a run whose commands could write goes on after this record.
  bool has_commands_after(int64_t sequence) const;
  /// Whether such a run has commands on both sides of it.
  bool splits_commands_at(int64_t sequence) const;
  const Strings& damage() const { return damage_; }

 private:
  struct Sighting {
    int64_t sequence;
    size_t run;
    FileState state;
    std::optional<Transition::Author> maker;  ///< set if this is what was about to be written
  };
  struct Span {
    int64_t sequence;
    os::Time from;
    os::Time until;
  };
  struct Run {
    int64_t snapshot = 0;
    int64_t last = 0;
    Strings gaps;
    os::Time ended;
    bool by_go = false;
    bool has_processes = false;  ///< that live on between calls, as of the last record
    std::vector<Span> waits;     ///< for the model, when nothing of ours runs
    std::vector<Span> commands;
    std::optional<Span> open_command;  ///< one that has started and has no result yet
  };

  void take(const session::Record& record);
  void take_commands(const session::Record& record, os::Time time);
  void take_files(const session::Record& record);
  Transition between(const Sighting& earlier, const Sighting& later) const;

  Path folder_;
  std::vector<Run> runs_{Run{.by_go = true}};  ///< a rewind counts as one; the Go program marked none
  os::Time last_time_;
  std::map<Path, std::vector<Sighting>> sightings_;
  std::map<Path, std::vector<Displacement>> displacements_;
  Strings damage_;
};

}  // namespace zero::undo
