#pragma once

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
  Strings damage;
  int64_t last_sequence = 0;
};

enum class Compactions { applied, ignored };

History read_history(const Path& folder, Compactions compactions = Compactions::applied);

/// Starts `fork` with the conversation of the session in `folder`, but not its spend or its changes to files.
void copy_conversation(const Path& folder, int64_t last_sequence, Log& fork);

/// Whether a result was made up for a call that has none in the log.
bool is_stand_in(const ToolResult& result);

}  // namespace zero::session
