#pragma once

#include <set>
#include "protocol/compaction.hpp"
#include "session/log.hpp"
#include "session/recorder.hpp"

namespace zero::session {

/// A session's conversation, in a form that every provider takes: it starts with the user, and each call has
/// one result, also after a kill or with damage in the log.
struct History {
  std::vector<Message> messages;
  Essentials essentials;
  Labels last_start;      ///< the text fields of the latest run_start
  bool finished = false;  ///< the latest run succeeded
  /// The calls whose results are placeholders, since the log has none. They are numbered from 0, through all
  /// the turns that were read.
  std::set<size_t> unanswered_calls;
  Strings damage;
  int64_t last_sequence = 0;
};

enum class Compactions { applied, ignored };

History read_history(const Path& directory, Compactions compactions = Compactions::applied,
                     const RecordHandler& take_any = {});

/// Starts `fork` with the conversation of the session in `directory`, but not its spend or its changes to
/// files.
void copy_conversation(const Path& directory, int64_t last_sequence, Log& fork);

}  // namespace zero::session
