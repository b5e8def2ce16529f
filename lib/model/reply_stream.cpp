#include "model/reply_stream.hpp"

#include <nlohmann/json.hpp>

#include "base/json_series.hpp"
#include "net/sse.hpp"

namespace zero::model {
namespace {

constexpr size_t max_error_size = 64 * KiB;
constexpr size_t max_stream_size = 512 * MiB;
/// After the finish signal only the token counts are still to come.
constexpr Duration timeout_for_trailer = 2s;

Fault fault_of(net::Response& response, Duration timeout) {
  Fault fault = fault_from_response(response.status(), response.read_up_to(max_error_size, timeout));
  if (const auto wait =
          parse_retry_after(response.header("retry-after-ms"), response.header("retry-after"))) {
    fault.retry_after = wait;
  }
  const std::string verdict = response.header("x-should-retry");
  const bool final = fault.kind == Fault::Kind::exhausted || fault.kind == Fault::Kind::overflow;
  if (verdict == "false" || (verdict == "true" && !final)) fault.should_retry = verdict == "true";
  return fault;
}

bool is_error(const Json& frame) {
  return !json::member(frame, "error").is_null() || json::text(frame, "type") == "error" ||
         json::first(frame).contains("error");
}

void take_event(std::string_view name, std::string_view data, json::ShapeCachingParser& frames,
                Decoder& decoder, Draft& draft) {
  if (draft.closed || name == "ping" || trim(data).empty()) return;
  if (trim(data) == "[DONE]") {
    draft.closed = true;
    return;
  }
  const Json& frame = frames.parse(data);
  if (name == "error" || is_error(frame)) throw fault_from_frame(frame.is_null() ? Json(data) : frame);
  // Skipping it would lose a piece of the answer unnoticed.
  if (frame.is_null()) throw Fault(Fault::Kind::outage, "the stream held an event that is not JSON");
  decoder.take(frame);
}

Fault fault_of_unfinished(const net::SseParser& parser, bool any_event) {
  const Json stray = json::parse_or_null(parser.stray_text());
  if (is_error(stray)) return fault_from_frame(stray);
  if (any_event) return {Fault::Kind::outage, "the stream ended before the answer did"};
  if (parser.stray_text().empty())
    return {Fault::Kind::slip, "the stream was empty; the prompt may not fit the window"};
  return {Fault::Kind::rejected, "the answer is not an event stream; check the base URL and apiFormat"};
}

/// Empty at the end. Once the turn has finished, a broken connection is an end like any other.
std::string_view read_piece(net::Response& response, const Draft& draft, Duration timeout) {
  try {
    return draft.closed ? "" : response.read(draft.finish ? timeout_for_trailer : timeout);
  } catch (const Error&) {
    if (!draft.finish) throw;
    return "";
  }
}

}  // namespace

void read_reply(net::Response& response, Decoder& decoder, Draft& draft, Duration timeout) {
  if (response.status() / 100 != 2) throw fault_of(response, timeout_for_trailer);
  bool any_event = false;
  json::ShapeCachingParser frames;
  net::SseParser parser([&](std::string_view name, std::string_view data) {
    any_event |= trim(data) != "[DONE]";
    take_event(name, data, frames, decoder, draft);
  });
  size_t size = 0;
  for (std::string_view piece; !(piece = read_piece(response, draft, timeout)).empty();) {
    if ((size += piece.size()) > max_stream_size) {
      throw Error(Exit::incomplete, concat("the answer ran past ", max_stream_size / MiB, " MiB"));
    }
    parser.feed(piece);
  }
  try {
    parser.finish();
  } catch (const Fault&) {
    if (!draft.finish) throw;
  }
  if (!draft.finish) throw fault_of_unfinished(parser, any_event);
  draft.text.finish();
}

}  // namespace zero::model
