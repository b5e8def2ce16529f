#pragma once

#include "session/store.hpp"

namespace zero::session {

std::string new_id();

/// A session, open for writing. It has one writer at a time.
class Log {
 public:
  /// Starts the session if there is none of this id.
  /// A caller that reads the log anyway passes `records`, which is called once the session is locked.
  Log(Store store, const std::string& id, const RecordSource& records = {});
  ~Log();

  const std::string& id() const { return summary_.id; }
  const Summary& summary() const { return summary_; }
  Path directory() const { return store_.directory_of(id()); }

  /// Gives the record's sequence number.
  int64_t append(const std::string& type, Json payload);
  void sync() { file_.sync(); }

 private:
  Store store_;
  os::Lock lock_;
  os::AppendLog file_;
  Summary summary_;
  bool changed_ = false;
};

}  // namespace zero::session
