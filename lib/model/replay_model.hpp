#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "protocol/model.hpp"

namespace zero::model {

/// Plays scripted turns in place of a model: JSON Lines of {"text": ..., "toolCalls": [{"name",
/// "arguments"}]}.
class ReplayModel : public Model {
 public:
  /// A bad script is an Error (Exit::usage) that names the line.
  ReplayModel(std::string_view script, std::string name);

  Reply complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                 EventSink& events) override;
  /// A script's turns are all for the task, so none may go to a summary.
  int64_t window() const override { return INT32_MAX; }

 private:
  std::string name_;
  std::deque<AssistantMessage> turns_;
};

}  // namespace zero::model
