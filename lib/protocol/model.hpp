#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"
#include "protocol/conversation.hpp"
#include "protocol/event.hpp"

namespace zero {

/// Why the model stopped.
enum class Finish {
  complete,
  paused,   ///< the server asks to be sent the conversation again as it is
  capped,   ///< cut at the output limit that the meter set
  cut,      ///< cut at the model's own limit
  refused,  ///< declined by the model or by a filter
  unknown,  ///< for a reason that we don't know, which may be a failure
};

struct Reply {
  AssistantMessage message;  ///< has calls only if the turn is complete
  Finish finish = Finish::complete;
  std::string detail;  ///< the provider's words for any but a complete turn
};

/// The conversation does not fit the model's window.
class Overflow : public Error {
 public:
  explicit Overflow(const std::string& message) : Error(Exit::incomplete, message) {}
};

/// Who is to serve a request, and the most that it may charge.
struct Tariff {
  std::string provider;
  std::string model;
  std::optional<Price> price;
};

/// Asked before each request, retries included; a Usage event follows each time that it agrees.
class Meter {
 public:
  virtual ~Meter() = default;
  /// How much output may be asked for, of the `most` that the model can give. Throws if the request can't be
  /// afforded.
  virtual int64_t admit(const Conversation& conversation, int64_t most, const Tariff& tariff) = 0;
};

class Model {
 public:
  virtual ~Model() = default;
  /// The next turn. Deltas, retries and usage go to `events` as they happen. A failure that retrying
  /// didn't cure is an Error. An answer should fit `answer_schema`, unless that is null.
  virtual Reply complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                         EventSink& events) = 0;
  /// In tokens, for the next turn.
  virtual int64_t window() const = 0;
  /// Hands the task to a stronger model, if there is one.
  virtual bool escalate(std::string_view /*why*/, EventSink& /*events*/) { return false; }
  /// Goes back to the model that the user chose.
  virtual void begin_task(EventSink& /*events*/) {}
};

}  // namespace zero
