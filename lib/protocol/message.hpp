#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "protocol/obstacle.hpp"

namespace zero {

struct Image {
  std::string media_type;
  std::string base64;
};

struct UserMessage {
  std::string text;
  std::vector<Image> images;
  bool is_aside = false;  ///< zero wrote it, as it does to reject an answer, so it sets no task
};

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;  ///< as the model wrote them, so perhaps not JSON
};

/// A turn in the provider's own form, with the reasoning items that it wants back unchanged.
struct NativeTurn {
  /// Stands for the provider, the model and all that came before the turn, to which the reasoning is bound.
  /// Under any other binding the turn is sent as plain text and calls.
  std::string binding;
  std::string json;
};

struct AssistantMessage {
  std::string text;
  std::vector<ToolCall> calls;
  NativeTurn native;
};

struct ToolResult {
  std::string call_id;
  std::string name;
  std::string output;
  bool failed = false;
  bool truncated = false;
  Strings changed_files;
  std::vector<Image> images;
  Obstacles obstacles;
  bool holds_instructions = false;  ///< such as a skill's, which must not be elided
};

/// One for each call of the message before.
struct ToolResults {
  std::vector<ToolResult> results;
};

using Message = std::variant<UserMessage, AssistantMessage, ToolResults>;

}  // namespace zero
