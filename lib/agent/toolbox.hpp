#pragma once

#include <optional>
#include <span>
#include <vector>
#include "mask/masker.hpp"
#include "protocol/event.hpp"
#include "protocol/tool.hpp"

namespace zero::agent {

/// Runs tool calls through the gate and the filters. Whatever is wrong with a call (an unknown tool, bad
/// arguments, a refusal, a failure) becomes a result for the model to read, and every result is masked.
class Toolbox {
 public:
  Toolbox(std::vector<Tool> tools, const Gate& gate, std::vector<CallFilter*> filters,
          const mask::Masker& masker, EventSink& events);

  /// What a request lists.
  std::vector<ToolSpec> offered() const;
  /// All that the model may call, deferred or not.
  std::vector<ToolSpec> available() const;
  /// Neighbouring calls that only read run side by side. The results are in the order of the calls.
  ToolResults run(const std::vector<ToolCall>& calls);
  /// A result for each of the calls whose run() was ended by an exception.
  ToolResults cut_short(const std::vector<ToolCall>& calls);

  const std::vector<event::ToolRefused>& refusals() const { return refusals_; }
  /// The model's reason for giving up, if it has.
  const std::optional<std::string>& reason_for_giving_up() const { return reason_for_giving_up_; }
  void begin_task() { reason_for_giving_up_.reset(); }

 private:
  struct PendingCall;

  PendingCall understood(const ToolCall& call) const;
  void run_together(std::span<PendingCall> calls);
  void admit(PendingCall& pending);
  void attempt(PendingCall& pending, const std::function<void()>& step);
  void finish(PendingCall& pending);

  std::vector<Tool> tools_;
  std::optional<Tool> search_;  ///< if some tool is deferred
  const Gate& gate_;
  std::vector<CallFilter*> filters_;
  const mask::Masker& masker_;
  EventSink& events_;
  std::vector<event::ToolRefused> refusals_;
  std::optional<std::string> reason_for_giving_up_;
  ToolResults batch_;   ///< so far
  size_t started_ = 0;  ///< of the calls of that batch
};

}  // namespace zero::agent
