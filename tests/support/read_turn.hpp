#pragma once

#include <nlohmann/json.hpp>

#include "memory_stream.hpp"
#include "model/reply_stream.hpp"

namespace zero::test {

/// The text, calls and tokens that a wire format reads from an HTTP response, or "error".
inline std::string read_turn(const model::Wire& wire, MemoryStream stream) {
  struct : EventSink {
    void emit(const Event& /*event*/) override {}
  } nowhere;
  model::DeltaEmitter emitter(nowhere);
  model::Draft draft(emitter, true);
  try {
    net::Response response(stream, "the peer", 0ms);
    const std::unique_ptr<model::Decoder> decoder = wire.decoder(draft);
    model::read_reply(response, *decoder, draft, 0ms);
    decoder->conclude();
  } catch (const Error&) {
    return "error";
  }
  std::string turn = emitter.finish();
  for (const ToolCall& call : draft.calls) turn += concat(" ", call.name, call.arguments);
  return concat(turn, " ", draft.tokens.value_or(Tokens()).total());
}

}  // namespace zero::test
