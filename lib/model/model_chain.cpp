#include "model/model_chain.hpp"

#include <algorithm>

#include "model/fault.hpp"

namespace zero::model {
namespace {

using Cause = event::ModelSwitched::Cause;

/// Passes events on, and notes whether a part of an answer has been shown.
class TextWatch : public EventSink {
 public:
  explicit TextWatch(EventSink& events) : events_(events) {}

  void emit(const Event& event) override {
    has_text |= std::holds_alternative<event::Text>(event);
    events_.emit(event);
  }

  bool has_text = false;

 private:
  EventSink& events_;
};

}  // namespace

ModelChain::ModelChain(Parts parts) : parts_(std::move(parts)) {
  for (Selection& selection : parts_.ladder) ladder_.push_back(link_for(std::move(selection)));
  for (Selection& selection : parts_.fallbacks) fallbacks_.push_back(link_for(std::move(selection)));
  current_ = ladder_.front();
}

ModelChain::Link* ModelChain::link_for(Selection selection) {
  const auto known = std::ranges::find_if(links_, [&](const Link& link) {
    return link.selection.provider.name == selection.provider.name &&
           link.selection.model.id == selection.model.id;
  });
  return known != links_.end() ? &*known : &links_.emplace_back(Link{std::move(selection)});
}

Reply ModelChain::complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                           EventSink& events) {
  tried_.clear();
  for (bool may_pass = false;;) {
    tried_.push_back(current_);
    if (!current_->model)
      current_->model = parts_.connect(current_->selection, [this] { return next_fallback() != nullptr; });
    TextWatch watch(events);
    try {
      return current_->model->complete(conversation, answer_schema, meter, watch);
    } catch (const Unavailable& error) {
      // If any of them will be back by itself, it is worth trying later.
      may_pass |= error.exit() == Exit::try_later;
      if (!next_fallback()) throw Error(may_pass ? Exit::try_later : error.exit(), error.what());
      if (watch.has_text) events.emit(event::TextDiscarded{});
      const int64_t earlier_window = window();
      switch_to(next_fallback(), Cause::fallback, error.what(), events);
      if (window() < earlier_window && conversation.estimated_tokens() > window() / 5 * 4)
        throw Overflow(concat("the conversation does not fit the window of ", current_->selection.model.id));
    }
  }
}

/// When a fallback fails in a later turn, the first choice may be back.
ModelChain::Link* ModelChain::next_fallback() const {
  std::vector<Link*> order = fallbacks_;
  order.push_back(ladder_[rung_]);
  const auto next =
      std::ranges::find_if(order, [&](const Link* link) { return std::ranges::count(tried_, link) == 0; });
  return next == order.end() ? nullptr : *next;
}

bool ModelChain::escalate(std::string_view why, EventSink& events) {
  while (rung_ + 1 < ladder_.size()) {
    if (ladder_[++rung_] == current_) continue;
    switch_to(ladder_[rung_], Cause::escalation, why, events);
    return true;
  }
  return false;
}

void ModelChain::begin_task(EventSink& events) {
  rung_ = 0;
  if (current_ != ladder_.front()) switch_to(ladder_.front(), Cause::new_task, "this is a new task", events);
}

void ModelChain::switch_to(Link* link, Cause cause, std::string_view why, EventSink& events) {
  current_ = link;
  const std::string& provider = link->selection.provider.name;
  const config::ModelInfo& model = link->selection.model;
  const char* verb = cause == Cause::fallback     ? "falling back"
                     : cause == Cause::escalation ? "escalating"
                                                  : "going back";
  events.emit(event::ModelSwitched{provider, model.id, cause,
                                   concat(why, "; ", verb, " to ", provider, "/", model.id)});
  parts_.on_switch(model);
}

}  // namespace zero::model
