#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "base/json.hpp"
#include "base/path.hpp"
#include "protocol/event.hpp"

// The events of `zero exec -o stream-json`, as its parent reads them. zero-formats(5) has their JSON.
namespace zero::child {

/// An interactive run is set up, and waits for its first message.
struct Ready {
  struct Tool {
    std::string name;
    std::string effect;
    bool asks;
  };
  std::string session_id;  ///< empty unless it was resumed
  Path directory;
  std::string provider;
  std::string model;
  std::string level;
  int64_t window = 0;
  std::vector<Tool> tools;
};

struct Started {
  std::string session_id;
  std::string level;
};

struct Text {
  std::string delta;
};

struct Usage {
  Tokens tokens;
  std::optional<Money> cost;
};

struct Compacted {
  int64_t messages;
};

/// A granted command has started.
struct RunsOutside {};

struct Decision {
  std::string call_id;
  bool granted;
};

/// A permission_request or a question, with all its fields.
struct UserPrompt {
  std::shared_ptr<const Json> fields;
};

struct PlanUpdate {
  struct Step {
    std::string content;
    std::string status;
    std::string notes;
  };
  std::vector<Step> steps;
};

struct InputError {
  std::string message;
};

struct Answer {
  std::string text;
};

struct Ended {
  bool is_turn;  ///< only a turn of an interactive run has ended
  Exit exit;
  std::string reason;
  Usage usage;  ///< with that of its specialists
  Obstacles obstacles;
  int64_t context_tokens;
};

/// std::monostate stands for an event that no parent acts on.
using Event = std::variant<std::monostate, Ready, Started, Text, event::TextDiscarded, Usage, Compacted,
                           event::Retrying, event::Warning, ToolCall, Decision, RunsOutside, ToolResult,
                           UserPrompt, PlanUpdate, InputError, Answer, Ended>;
using EventHandler = std::function<void(const Event&)>;

Event parse_event(std::string_view line);

}  // namespace zero::child
