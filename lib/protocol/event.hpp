#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/duration.hpp"
#include "base/error.hpp"
#include "protocol/conversation.hpp"
#include "protocol/elision.hpp"
#include "protocol/file_stat.hpp"
#include "protocol/level.hpp"
#include "protocol/tokens.hpp"

// All that a run has to tell leaves it as events: to stdout, to stderr, to its log and to its budget.
// An event refers to its data, which is valid only while emit() runs.
namespace zero::event {

struct RunStarted {
  std::string session_id;  ///< empty if the run is not recorded
  std::string directory;
  std::string provider;
  std::string model;
  std::string api_model;
  Level level;
  bool sandboxed;
  const Conversation& conversation;
};

struct Text {
  std::string_view delta;
};

struct Reasoning {
  std::string_view delta;
};

/// A retry gave a different text, so what has streamed in this turn must be discarded.
struct TextDiscarded {};

/// The model has finished a turn, and no more deltas belong to it.
struct TurnEnded {};

/// A message has joined the conversation.
struct MessageAdded {
  const Message& message;
};

/// One for each request. One that the server turned away has no tokens.
struct Usage {
  std::string_view model;
  Tokens tokens;
  std::optional<Money> cost;  ///< unknown for a model with no price
  bool estimated;             ///< the server gave no counts
  bool failed;
};

/// The messages before the last `kept` have given way to a summary, and the conversation starts anew.
struct Compacted {
  const UserMessage& summary;
  size_t dropped;
  size_t kept;
  size_t result_limit;  ///< the kept tool results were cut to this many bytes
  bool by_model;
};

/// Long tool results have moved to a file.
struct Elided {
  size_t count;
  ElisionPlan plan;
  std::string file;
};

/// The files' earlier content is stored, and the call may change them.
struct Checkpointed {
  int64_t sequence;
  std::string_view tool;
  Strings files;
};

struct Retrying {
  int64_t attempt;
  int64_t of;
  Duration wait;
  std::string reason;
};

/// From now on another model gets the requests.
struct ModelSwitched {
  enum class Cause { fallback, escalation, new_task };

  std::string provider;
  std::string model;
  Cause cause;
  std::string message;
};

/// Comes before the call has any effect.
struct ToolStarted {
  const ToolCall& call;
  SideEffect effect;
  bool only_reads = false;  ///< this call does, whatever else its tool can do
};

struct ToolRefused {
  std::string call_id;
  std::string tool;
  SideEffect effect;
  std::string reason;
  std::string flag;  ///< as in Refusal
};

struct ToolFinished {
  const ToolResult& result;
};

/// A granted command starts outside the sandbox, or has ended there.
struct RanOutside {
  Strings command;
  bool has_ended;
  std::optional<int> status;  ///< nothing if it was ended from outside
};

struct Checked {
  enum class Check {
    output_schema,
    verify_baseline,  ///< --verify, before the work starts
    verify,
    task_done,  ///< the model's word that the task was done despite an obstacle
  };

  Check check;
  bool passed;
  std::string detail;     ///< the command of a baseline; the model's reason for its word
  Strings changed_tests;  ///< with verify: the test files and build scripts that the run has changed
};

struct Warning {
  std::string message;
};

/// The final answer. It may be followed by a failure, as when it was cut short.
struct Answered {
  std::string_view text;
};

/// Always the last event.
struct RunEnded {
  Exit exit;
  std::string reason;  ///< empty on success, and when stdout's reader has gone
  std::vector<ToolRefused> refusals;
  int64_t requests;
  Tokens tokens;
  std::optional<Money> cost;
  Obstacles obstacles;  ///< those to which the status is due
  std::vector<FileStat> changed_files;
  std::string approval_id;  ///< of the request that it waits on
};

}  // namespace zero::event

namespace zero {

using Event = std::variant<event::RunStarted, event::Text, event::Reasoning, event::TextDiscarded,
                           event::TurnEnded, event::MessageAdded, event::Usage, event::Compacted,
                           event::Elided, event::Checkpointed, event::Retrying, event::ModelSwitched,
                           event::ToolStarted, event::ToolRefused, event::ToolFinished, event::RanOutside,
                           event::Checked, event::Warning, event::Answered, event::RunEnded>;

class EventSink {
 public:
  virtual ~EventSink() = default;
  virtual void emit(const Event& event) = 0;
};

}  // namespace zero
