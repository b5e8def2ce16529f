#pragma once

#include <optional>
#include <vector>

#include "mask/masker.hpp"
#include "protocol/event.hpp"
#include "protocol/tool.hpp"

namespace zero::agent {

/// Runs tool calls through the gate. Whatever is wrong with a call (an unknown tool, bad arguments, a
/// refusal, a failure) becomes a result for the model to read, and every result is masked.
class Toolbox {
 public:
  Toolbox(std::vector<Tool> tools, const Gate& gate, const mask::Masker& masker, EventSink& events)
      : tools_(std::move(tools)), gate_(gate), masker_(masker), events_(events) {}

  std::vector<ToolSpec> offered() const;
  ToolResults run(const std::vector<ToolCall>& calls);

  const std::vector<event::ToolRefused>& refusals() const { return refusals_; }
  /// Set once the model has given up.
  const std::optional<Surrender>& surrender() const { return surrender_; }

 private:
  ToolResult run(const ToolCall& call);
  ToolOutput output_of(const ToolCall& call, const Tool* tool);

  std::vector<Tool> tools_;
  const Gate& gate_;
  const mask::Masker& masker_;
  EventSink& events_;
  std::vector<event::ToolRefused> refusals_;
  std::optional<Surrender> surrender_;
};

}  // namespace zero::agent
