#pragma once

#include <map>
#include <set>
#include "session/summary.hpp"
#include "undo/head.hpp"
#include "undo/state.hpp"

namespace zero::undo {

/// One step in the life of a path.
struct Transition {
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

/// A checkout's HEAD, before the first command that moved it and after the last.
struct HeadMove {
  Head before;
  Head after;
};

/// What became of each file that a session touched. A log holds sightings of files. A change between two of
/// them is someone else's, unless it came between a snapshot and its comparison.
class Timeline {
 public:
  Timeline(const Path& session_directory, const session::Summary& summary);

  /// The workspace of the latest run.
  const Path& directory() const { return directory_; }
  std::vector<Path> paths() const;
  /// In order, and ending in `now` if that is given.
  std::vector<Transition> of(const Path& path, const std::optional<FileState>& now) const;
  /// In order. They are no part of the transitions.
  std::vector<Displacement> displacements_of(const Path& path) const;
  /// What is at the path now. Its content is hashed, unless it was too large or too secret to keep before.
  FileState present_state(const Path& path) const;
  /// Whether git's rules ignore it, and no file tool has written it.
  bool is_ignored_output(const Path& path) const;
  /// What others changed while the commands after `sequence` ran.
  std::set<Path> changed_by_others_after(int64_t sequence) const;
  std::vector<HeadMove> heads_moved_after(int64_t sequence) const;
  /// Sentences on what the records after `sequence` leave out.
  Strings gaps_after(int64_t sequence) const;
  /// Whether commands that could write ran after this record.
  bool has_commands_after(int64_t sequence) const;
  /// Whether the commands before and after this record share a snapshot.
  bool splits_commands_at(int64_t sequence) const;
  const Strings& damage() const { return damage_; }

 private:
  struct Sighting {
    int64_t sequence;
    size_t run;
    FileState state;
    std::optional<Author> maker;   ///< set if this is what was about to be written
    std::optional<size_t> window;  ///< set if commands may have led to it
    std::optional<Author> by;      ///< who did, if the log says so
  };
  struct Span {
    int64_t sequence;
    os::Time from;
    os::Time until;
  };
  struct Wait {
    os::Time from;
    os::Time until;
    bool has_processes;
  };
  /// From a snapshot to its comparison.
  struct Window {
    int64_t snapshot;  ///< the record after which its earlier states held
    int64_t last = INT64_MAX;
    os::Time ended = os::Time::max();
    Strings gaps;
    std::vector<Wait> waits;  ///< for the model or the user
    std::vector<Span> commands;
    std::vector<Path> by_others;
    std::vector<HeadMove> heads;

    bool comes_after(int64_t sequence) const;
  };
  struct Run {
    os::Time ended;                       ///< at the latest; only for the Go program
    int64_t last_unrecorded_command = 0;  ///< the Go program took no snapshots
    bool by_go = false;
    bool has_processes = false;        ///< that live on between calls, as of the last record
    std::optional<size_t> window;      ///< one that is open
    std::optional<Span> open_command;  ///< one that has started and has no result yet
  };

  void take(const session::Record& record);
  void take_commands(const session::Record& record, os::Time time);
  void take_window(const session::Record& record, os::Time time);
  void take_files(const session::Record& record);
  Transition between(const Sighting& earlier, const Sighting& later) const;

  Path directory_;
  std::vector<Run> runs_{Run{.by_go = true}};  ///< a rewind counts as one; the Go program marked none
  std::vector<Window> windows_;
  os::Time last_time_;
  std::set<Path> ignored_;
  std::map<Path, std::vector<Sighting>> sightings_;
  std::map<Path, std::vector<Displacement>> displacements_;
  Strings damage_;
};

}  // namespace zero::undo
