#include "session/history.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "protocol/elision.hpp"
#include "protocol/event_json.hpp"
#include "session/message_json.hpp"

namespace zero::session {
namespace {

constexpr std::string_view outcome_unknown =
    "The run was stopped during this call, so its outcome is unknown: it may have done all, some or none of "
    "its work. Check before you repeat it.";
constexpr std::string_view never_started = "The run was stopped before this call, so it was not run.";

UserMessage rewind_notice() {
  return {concat(aside_mark,
                 "The user has rewound your earlier work on this, so do not count on its changes to files.")};
}

class HistoryReader {
 public:
  explicit HistoryReader(Compactions compactions) : compactions_(compactions) {}

  void take(const Record& record) {
    const Json& payload = record.payload;
    history_.last_sequence = record.sequence;
    if (record.type == "message") take_message(payload);
    if (record.type == "tool_call") take_call(call_in(payload));
    if (record.type == "tool_result") take_result(result_in(payload));
    if (record.type == "session_compaction") take_compaction(payload);
    if (record.type == "session_elision") take_elision(payload);
    if (record.type == "session_rewind" && !history_.messages.empty())
      take_message(payload_of(rewind_notice()));
    if (record.type == "run_start") take_start(payload);
    if (record.type == "run_end") history_.finished = json::text(payload, "status") == "success";
    if (record.type == "permission_decision" && payload.contains("needs"))
      history_.essentials.note(
          Obstacle{.reason = json::text(payload, "reason"), .flag = json::text(payload, "needs")});
    if (record.type == "check" &&
        json::text(payload, "name") == name_of(event::Checked::Check::verify_baseline))
      history_.essentials.baseline = Baseline{json::text(payload, "detail"), !json::flag(payload, "passed")};
  }

  History finish() && {
    close_turn();
    return std::move(history_);
  }

 private:
  void take_start(const Json& payload) {
    history_.last_start.clear();
    for (const auto& [name, value] : payload.items()) {
      if (value.is_string()) history_.last_start[name] = value;
    }
  }

  void take_message(const Json& payload) {
    close_turn();
    history_.finished = false;
    if (json::text(payload, "role") == "assistant") return open_turn(assistant_in(payload));
    UserMessage user = user_in(payload);
    if (json::text(payload, "role") != "user" || trim(user.text).empty()) return;
    add(std::move(user));
  }

  /// The Go program recorded calls without the turns that made them.
  void take_call(const ToolCall& call) {
    if (!awaited(call.id)) {
      const bool joins_turn =
          !open_.empty() && std::ranges::count(is_answered_, true) == 0 && latest_turn().native.json.empty();
      if (!joins_turn) {
        close_turn();
        open_turn({});
      }
      latest_turn().calls.push_back(call);
      await(call);
    }
    awaited(call.id)->output = outcome_unknown;
  }

  void take_result(ToolResult result) {
    ToolResult* slot = awaited(result.call_id);
    if (!slot) return;
    result.name = slot->name;
    *slot = std::move(result);
    is_answered_[slot - open_.data()] = true;
  }

  /// The Go program's compactions have no message, and lose nothing by being passed over.
  void take_compaction(const Json& payload) {
    if (compactions_ == Compactions::ignored || !payload.contains("message")) return;
    close_turn();
    history_.messages =
        compacted(history_.messages, user_in(payload["message"]), json::count(payload, "preservedCount"),
                  json::count(payload, "resultLimit"));
  }

  void take_elision(const Json& payload) {
    if (compactions_ == Compactions::ignored) return;
    close_turn();
    const ElisionPlan plan{static_cast<size_t>(json::count(payload, "preservedCount")),
                           static_cast<size_t>(json::count(payload, "latestResults"))};
    history_.messages = Elision(std::move(history_.messages), plan, json::text(payload, "file")).messages;
  }

  void open_turn(AssistantMessage turn) {
    if (history_.messages.empty()) add(aside("The start of this conversation is lost."));
    for (const ToolCall& call : turn.calls) await(call);
    add(std::move(turn));
  }

  void await(const ToolCall& call) {
    open_.push_back({call.id, call.name, std::string(never_started), true});
    is_answered_.push_back(false);
  }

  ToolResult* awaited(const std::string& id) {
    for (size_t i = 0; i < open_.size(); ++i) {
      if (open_[i].call_id == id && !is_answered_[i]) return &open_[i];
    }
    return nullptr;
  }

  void close_turn() {
    if (!open_.empty()) add(ToolResults{std::exchange(open_, {})});
    for (const bool is_answered : std::exchange(is_answered_, {})) {
      if (!is_answered) history_.unanswered_calls.insert(closed_calls_);
      ++closed_calls_;
    }
  }

  AssistantMessage& latest_turn() { return std::get<AssistantMessage>(history_.messages.back()); }

  void add(Message message) {
    history_.essentials.note(message);
    history_.messages.push_back(std::move(message));
  }

  Compactions compactions_;
  History history_;
  std::vector<ToolResult> open_;  ///< for the calls of the latest turn; placeholders until the real ones come
  std::vector<bool> is_answered_;
  size_t closed_calls_ = 0;
};

}  // namespace

History read_history(const Path& directory, Compactions compactions, const RecordHandler& take_any) {
  HistoryReader reader(compactions);
  Strings damage = read_live_records(
      directory, [&](const Record& record) { reader.take(record); }, take_any);
  History history = std::move(reader).finish();
  history.damage = std::move(damage);
  return history;
}

void copy_conversation(const Path& directory, int64_t last_sequence, Log& fork) {
  fork.append("session_fork", {{"parentSessionId", directory.filename().native()}});
  read_live_records(directory, [&](const Record& record) {
    for (const char* type :
         {"message", "tool_call", "tool_result", "session_compaction", "session_elision"}) {
      if (record.type == type && record.sequence <= last_sequence) fork.append(record.type, record.payload);
    }
    if (record.type == "session_rewind" && record.sequence <= last_sequence)
      fork.append("message", payload_of(rewind_notice()));
  });
}

}  // namespace zero::session
