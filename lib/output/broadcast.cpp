#include "output/broadcast.hpp"

#include "base/overloaded.hpp"
#include "setup/masked_messages.hpp"

namespace zero::output {

void Broadcast::emit(const Event& event) {
  if (const auto* text = std::get_if<event::Text>(&event); text && on_delta) on_delta(text->delta.size());
  if (const auto* reasoning = std::get_if<event::Reasoning>(&event); reasoning && on_delta)
    on_delta(reasoning->delta.size());
  if (drops_deltas_ &&
      (std::holds_alternative<event::Text>(event) || std::holds_alternative<event::Reasoning>(event)))
    return;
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
            assistant&& setup::holds_secret(*assistant, masker_)
                ? send(event::MessageAdded{setup::masked(*assistant, masker_)})
                : send(event);
          },
          [&](const event::ToolStarted& started) {
            send(
                event::ToolStarted{setup::masked(started.call, masker_), started.effect, started.only_reads});
          },
          [&](const event::ToolRefused& refusal) { send(masked(refusal)); },
          [&](event::RanOutside run) {
            for (std::string& word : run.command) word = masker_.mask(word);
            send(run);
          },
          [&](event::Checked checked) {
            checked.detail = masker_.mask(checked.detail);
            for (std::string& path : checked.changed_tests) path = masker_.mask(path);
            send(checked);
          },
          [&](const event::Retrying& retry) {
            send(event::Retrying{retry.attempt, retry.of, retry.wait, masker_.mask(retry.reason)});
          },
          [&](event::ModelSwitched switched) {
            switched.message = masker_.mask(switched.message);
            send(switched);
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

/// Every sink gets the last event. If one throws, the later sinks get that failure instead, and it is
/// rethrown.
void Broadcast::end_run(event::RunEnded end) {
  end.reason = masker_.mask(end.reason);
  for (event::ToolRefused& refusal : end.refusals) refusal = masked(refusal);
  for (Obstacle& obstacle : end.obstacles)
    obstacle = {obstacle.cause, masker_.mask(obstacle.reason), masker_.mask(obstacle.flag)};
  for (FileStat& file : end.changed_files) file.path = masker_.mask(file.path);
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

}  // namespace zero::output
