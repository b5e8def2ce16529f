#pragma once

#include <vector>
#include "os/lock.hpp"
#include "session/summary.hpp"

namespace zero::session {

class Index;

bool is_valid_id(std::string_view id);

/// The sessions in $DATA: a directory each, and an index that spares a listing from opening them all.
class Store {
 public:
  /// An empty `data_directory` is an Error (Exit::setup).
  explicit Store(const Path& data_directory);

  Path directory_of(std::string_view id) const { return directory_ / id; }
  Strings ids() const;
  /// The session that an id, the start of one, or "last" stands for. Anything else is an Error (Exit::usage).
  std::string resolve(const std::string& name) const;

  /// The newest session that fits, but for children.
  std::optional<std::string> latest(const std::function<bool(const Summary&)>& fits) const;
  /// The newest session of a workspace, but for children. If there is none, that is an Error (Exit::usage).
  std::string latest_in(const Path& workspace) const;

  /// Newest first, until `take` returns false. A session that can't be read has the status "unreadable".
  void visit(const std::function<bool(const Summary&)>& take) const;
  std::vector<Summary> list() const;
  /// From the session's own files.
  Summary summarise(const std::string& id, const RecordSource& records = {}) const;

  bool is_running(const std::string& id) const;
  /// Returns false if it still runs after `timeout`.
  bool await_idle(const std::string& id, Duration timeout) const;
  /// The right to write to a session. If another process has it, that is an Error (Exit::try_later).
  os::Lock lock(const std::string& id) const;
  /// Hold the session's lock, and call tidy_index() after the last.
  void remove(const std::string& id) const;

  /// Tells the index of a session's new state.
  void note(const Summary& summary, bool durably) const;
  /// Rewrites the index with a line for each session.
  void tidy_index() const;
  void drop_index() const;

 private:
  Strings unsorted_ids() const;
  void refresh(Index& index) const;
  Summary summary_or_unreadable(const std::string& id) const;
  void append_to_index(const Strings& lines, bool durably) const;
  os::Lock lock_index() const;

  Path directory_;
  Path index_;
};

}  // namespace zero::session
