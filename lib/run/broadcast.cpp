#include "run/broadcast.hpp"

#include <nlohmann/json.hpp>

#include "base/overloaded.hpp"

namespace zero::run {
namespace {

/// A provider checks a signed item byte for byte, so that is left as it is; the log is private.
void mask_unsigned(Json& value, const mask::Masker& masker) {
  for (const char* signature :
       {"signature", "encrypted_content", "thoughtSignature", "thought_signature", "data"}) {
    if (value.contains(signature)) return;
  }
  if (value.is_string()) value = masker.mask(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (Json& inner : value) mask_unsigned(inner, masker);
}

ToolCall masked_call(const ToolCall& call, const mask::Masker& masker) {
  return {call.id, masker.mask(call.name), masker.mask(call.arguments)};
}

}  // namespace

AssistantMessage masked(const AssistantMessage& message, const mask::Masker& masker) {
  AssistantMessage copy{masker.mask(message.text), {}, message.native};
  for (const ToolCall& call : message.calls) copy.calls.push_back(masked_call(call, masker));
  if (!masker.find(copy.native.json).empty()) {
    Json native = json::parse(copy.native.json);
    mask_unsigned(native, masker);
    copy.native.json = json::dump(native);
  }
  return copy;
}

void Broadcast::emit(const Event& event) {
  std::visit(
      Overloaded{
          [&](const event::Text& text) { send_deltas(reasoning_.finish(), text_.feed(text.delta)); },
          [&](const event::Reasoning& reasoning) { send_deltas(reasoning_.feed(reasoning.delta), ""); },
          [&](const event::TextDiscarded&) {
            text_.finish();
            reasoning_.finish();
            send(event);
          },
          [&](const event::TurnEnded&) {
            send_deltas(reasoning_.finish(), text_.finish());
            send(event);
          },
          [&](const event::MessageAdded& added) {
            // The other kinds were masked on their way to the model.
            const auto* assistant = std::get_if<AssistantMessage>(&added.message);
            assistant ? send(event::MessageAdded{run::masked(*assistant, masker_)}) : send(event);
          },
          [&](const event::ToolStarted& started) {
            send(event::ToolStarted{masked_call(started.call, masker_), started.effect});
          },
          [&](const event::ToolRefused& refusal) { send(masked(refusal)); },
          [&](const event::Retrying& retry) {
            send(event::Retrying{retry.attempt, retry.of, retry.wait, masker_.mask(retry.reason)});
          },
          [&](const event::Warning& warning) { send(event::Warning{masker_.mask(warning.message)}); },
          [&](const event::Answered& answered) {
            const std::string text = masker_.mask(answered.text);
            send(event::Answered{text});
            // More often than a secret, the model repeats the mask that it was shown in place of one.
            if (contains(text, mask::placeholder))
              send(event::Warning{concat("the answer holds ", mask::placeholder, ", the mask for a secret")});
          },
          [&](const event::RunEnded& end) { end_run(end); },
          [&](const auto&) { send(event); },
      },
      event);
}

void Broadcast::send(const Event& event) {
  for (EventSink* sink : sinks_) sink->emit(event);
}

void Broadcast::send_deltas(const std::string& reasoning, const std::string& text) {
  if (!reasoning.empty()) send(event::Reasoning{reasoning});
  if (!text.empty()) send(event::Text{text});
}

/// Every sink hears of the end. If one fails at it, those after it hear of that failure, which is rethrown.
void Broadcast::end_run(event::RunEnded end) {
  end.reason = masker_.mask(end.reason);
  for (event::ToolRefused& refusal : end.refusals) refusal = masked(refusal);
  const Exit announced = end.exit;
  for (EventSink* sink : sinks_) {
    try {
      sink->emit(end);
    } catch (const Failure& failure) {
      if (end.exit != Exit::done) continue;
      end.exit = failure.exit();
      end.reason = failure.what();
    }
  }
  if (end.exit != announced) throw Stop(end.exit, "");
}

event::ToolRefused Broadcast::masked(event::ToolRefused refusal) const {
  refusal.reason = masker_.mask(refusal.reason);
  refusal.flag = masker_.mask(refusal.flag);
  return refusal;
}

}  // namespace zero::run
