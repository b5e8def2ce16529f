#pragma once

#include <array>
#include "support/http_server.hpp"

namespace zero::test {

// The four model APIs from the server's side, written from their documentation and not from lib/model.

enum class Api { chat, responses, messages, gemini };
inline constexpr std::array all_apis{Api::chat, Api::responses, Api::messages, Api::gemini};

std::string_view name_of(Api api);
Api api_of(const HttpRequest& request);

struct Call {
  std::string name;
  std::string arguments;
};

struct Turn {
  enum class Ending { complete, cut, filtered };
  std::string text;
  std::vector<Call> calls;
  std::string reasoning;  ///< sent with a signature, which is "signed:" and the text
  Ending ending = Ending::complete;
  int64_t prompt_tokens = 100;  ///< the cached ones included
  int64_t cached_tokens = 0;
  int64_t output_tokens = 10;
};

/// The turn's stream, an element for each event. `serial` makes its ids unique.
Strings events_of(Api api, const Turn& turn, size_t serial);

/// A request's conversation, whatever its format.
struct Seen {
  std::string system;
  Strings tools;
  Strings user;       ///< the texts of the user's messages
  Strings assistant;  ///< the texts of the model's
  Strings results;    ///< of tool calls
  int64_t max_output = 0;
  std::string fault;  ///< why the real API would refuse it; empty if it would not
};
Seen read_request(const HttpRequest& request);
/// What a hosted API says to a request that is well formed, but not to its or its model's taste. Empty if it
/// takes it. `all` are the requests so far, which tell what a thinking block was made after.
std::string hosted_refusal(const HttpRequest& request, const std::function<std::vector<HttpRequest>()>& all);

}  // namespace zero::test
