#pragma once

#include "support/model_server.hpp"

// For streams that no well-behaved server would send, written out frame by frame.
namespace zero::test {

/// A "data:" event for each.
std::string frames(const Strings& payloads);
/// The payload of a Chat Completions chunk. Both arguments are JSON.
std::string chunk(std::string_view delta, std::string_view finish_reason = "null");
/// A Chat Completions stream of these deltas, then its finish and [DONE].
Step chat_stream(const Strings& deltas, std::string_view finish_reason = "stop");
/// {"error": {"message": ...}}
std::string error_body(std::string_view message);
/// As fails(), asking to be tried again at once.
Step fails_briefly(int status, std::string body = "");
/// Sends these bytes in a chunked stream, and hangs up without ending it.
Step breaks_off_after(std::string bytes);
/// Sends a whole turn with each byte in an HTTP chunk and a packet of its own.
Step dribbles(Turn turn);

/// The part of a request's body at a JSON pointer, as compact JSON; "absent" if there is none.
std::string sent(const ModelServer& server, size_t request, const std::string& pointer);
/// The same for a JSON text.
std::string part_of(std::string_view json, const std::string& pointer);
/// That part of each event of this type in `-o stream-json`.
Strings event_parts(std::string_view output, std::string_view type, const std::string& pointer);

}  // namespace zero::test
