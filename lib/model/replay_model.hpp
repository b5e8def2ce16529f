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

  Reply complete(const Conversation& conversation, Meter& meter, EventSink& events) override;

 private:
  std::string name_;
  std::deque<AssistantMessage> turns_;
};

}  // namespace zero::model
