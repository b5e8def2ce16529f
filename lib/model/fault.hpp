#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/duration.hpp"
#include "base/error.hpp"
#include "base/json.hpp"

namespace zero::model {

/// A longer wait is left to whoever scheduled the run.
constexpr Duration longest_retry_after = 5min;

/// Something wrong that a provider said or sent.
class Fault : public Error {
 public:
  enum class Kind {
    outage,     ///< passes by itself
    slip,       ///< the model botched its turn, and may not the next time
    overflow,   ///< the request doesn't fit the window
    rejected,   ///< the request is not to the server's taste
    forbidden,  ///< the key is wrong, or not allowed this
    exhausted,  ///< quota or credit is used up
    stopped,    ///< by the provider's policy, which a person must look at
  };

  Fault(Kind kind_of_fault, const std::string& message);
  bool is_worth_retrying() const {
    return kind != Kind::stopped && should_retry.value_or(kind == Kind::outage || kind == Kind::slip);
  }

  Kind kind;
  int status = 0;     ///< of the HTTP response, if that was not 2xx
  std::string words;  ///< all that the server said, in lower case, for recognising what it wants
  bool is_rate_limit = false;
  bool is_empty_turn = false;
  std::optional<Duration> retry_after;
  std::optional<bool> should_retry;  ///< the server's own verdict
};

/// An outage that outlasted the retries, or a quota that is used up. Another model may take over.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// For a response that is not 2xx. The body matters more than the status.
Fault fault_from_response(int status, std::string_view body);
/// For an error that arrives in a stream, after a 200.
Fault fault_from_frame(const Json& frame);

/// From the values of retry-after-ms and Retry-After, which may be empty.
std::optional<Duration> parse_retry_after(const std::string& milliseconds,
                                          const std::string& seconds_or_date);

}  // namespace zero::model
