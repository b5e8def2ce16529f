#include "agent/context_window.hpp"

namespace zero::agent {
namespace {

constexpr int max_overflows_in_a_row = 4;
/// A model that reads, compacts and reads again this often is getting nowhere.
constexpr int max_compactions = 20;
/// In tokens. Below this, notes would be too short to be of use.
constexpr int64_t least_target = 8000;

class WithoutText : public EventSink {
 public:
  explicit WithoutText(EventSink& events) : events_(events) {}

  void emit(const Event& event) override {
    if (std::holds_alternative<event::Usage>(event) || std::holds_alternative<event::Retrying>(event) ||
        std::holds_alternative<event::Warning>(event) ||
        std::holds_alternative<event::ModelSwitched>(event)) {
      events_.emit(event);
    }
  }

 private:
  EventSink& events_;
};

}  // namespace

void ContextWindow::begin_task() {
  compactions_ = 0;
  model_.begin_task(events_);
}

bool ContextWindow::follow_model() {
  if (model_.window() == model_window_) return false;
  tokens_ = model_window_ = model_.window();
  return true;
}

Reply ContextWindow::complete(Conversation& conversation, const Essentials& essentials,
                              const Json* answer_schema) {
  follow_model();
  const int64_t size = budget_.prompt_size(conversation);
  const bool is_full = size > fullest(tokens_);
  const bool has_elided = (is_full || size > costly_prompt) && elide(conversation);
  if (is_full && !has_elided) compact(conversation, essentials);
  for (int overflows = 1;; ++overflows) {
    try {
      return model_.complete(conversation, answer_schema, budget_, events_);
    } catch (const Overflow&) {
      if (follow_model() && overflows == 1 && elide(conversation)) continue;
      tokens_ = std::min(tokens_, conversation.estimated_tokens() * 3 / 4);
      if (overflows > max_overflows_in_a_row || !compact(conversation, essentials)) throw;
    }
  }
}

bool ContextWindow::elide(Conversation& conversation) {
  // The plan goes by estimates, so the limit shrinks by as much as those fall short of the provider's counts.
  const int64_t limit =
      fullest(tokens_) * conversation.estimated_tokens() / budget_.prompt_size(conversation);
  const std::optional<ElisionPlan> plan = plan_elision(conversation, limit);
  if (!plan) return false;
  const Elision trial(conversation.messages(), *plan, "");
  const std::string file = archive_(trial.archive);
  events_.emit(event::Elided{trial.count, *plan, file});
  conversation = conversation.with(Elision(conversation.messages(), *plan, file).messages);
  return true;
}

bool ContextWindow::compact_now(Conversation& conversation, const Essentials& essentials) {
  begin_task();
  follow_model();
  return !conversation.messages().empty() &&
         compact(conversation, essentials, std::max(least_target, conversation.estimated_tokens() / 3));
}

bool ContextWindow::compact(Conversation& conversation, const Essentials& essentials, int64_t target) {
  // The plan goes by estimates, so the window shrinks by as much as those fall short of the provider's
  // counts.
  const int64_t window = tokens_ * conversation.estimated_tokens() / budget_.prompt_size(conversation);
  const std::vector<Message>& messages = conversation.messages();
  const CompactionPlan plan = plan_compaction(conversation, essentials, std::min(window, target));
  const auto with_summary = [&](const UserMessage& summary) {
    return conversation.with(compacted(messages, summary, plan.kept, plan.result_limit));
  };
  UserMessage summary = summary_message(messages, essentials, plan,
                                        masker_.mask(transcript_of(messages, plan.kept, plan.notes_limit)));
  if (with_summary(summary).estimated_tokens() > conversation.estimated_tokens() / 20 * 19) return false;
  if (++compactions_ > max_compactions) {
    throw Error(Exit::incomplete, concat("the window filled up ", max_compactions,
                                         " times over; split the task, or go on with --continue"));
  }
  const size_t dropped = messages.size() - plan.kept;
  std::optional<std::string> notes;
  if (dropped > 1) {
    // This request starts as the last one did, so the provider's cache serves it, and nothing is cut out.
    Conversation whole =
        conversation.with({messages.begin(), messages.begin() + static_cast<ptrdiff_t>(dropped)});
    whole.append(aside(summary_request));
    if (whole.estimated_tokens() < window / 10 * 9) notes = ask_for_notes(whole);
    // Two bytes to a token of the window is about half of it.
    if (!notes)
      notes = ask_for_notes(
          {std::string(summary_request), {}, {UserMessage{transcript_of(messages, plan.kept, window * 2)}}});
  }
  if (notes) summary = summary_message(messages, essentials, plan, masker_.mask(*notes));
  events_.emit(event::Compacted{summary, dropped, plan.kept, plan.result_limit, notes.has_value()});
  conversation = with_summary(summary);
  return true;
}

Reply ContextWindow::ask_aside(const Conversation& request) {
  WithoutText events(events_);
  return model_.complete(request, nullptr, budget_, events);
}

/// Returns nothing if the request doesn't fit, or the model's reply is unusable.
std::optional<std::string> ContextWindow::ask_for_notes(const Conversation& request) {
  try {
    Reply reply = ask_aside(request);
    if (reply.finish != Finish::refused && reply.message.calls.empty() && !trim(reply.message.text).empty())
      return std::move(reply.message.text);
  } catch (const Error& error) {
    if (error.exit() != Exit::incomplete) throw;
  }
  return std::nullopt;
}

}  // namespace zero::agent
