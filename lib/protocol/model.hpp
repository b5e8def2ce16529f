#pragma once

#include <optional>
#include <string>

#include "protocol/conversation.hpp"
#include "protocol/event.hpp"

namespace zero {

/// Why the model stopped.
enum class Finish {
  complete,
  paused,   ///< the server asks to be sent the conversation again as it is
  capped,   ///< cut at the output limit that the caller set
  cut,      ///< cut at the model's own limit
  refused,  ///< declined by the model or by a filter
};

struct Reply {
  AssistantMessage message;  ///< has calls only if the turn is complete
  Finish finish = Finish::complete;
  std::string detail;  ///< the provider's words for a cut or a refusal
};

class Model {
 public:
  virtual ~Model() = default;
  /// The next turn. Deltas, retries and usage go to `events` as they happen. A failure that retrying
  /// didn't cure is an Error.
  virtual Reply complete(const Conversation& conversation, std::optional<int64_t> max_output,
                         EventSink& events) = 0;
};

}  // namespace zero
