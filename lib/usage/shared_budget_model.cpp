#include "usage/shared_budget_model.hpp"

#include <algorithm>

#include "base/backoff.hpp"
#include "os/random.hpp"
#include "os/wait.hpp"

namespace zero::usage {
namespace {

/// A request takes this part of what is left, so that others fit beside it, but no less than most turns need.
constexpr int64_t parts_of_pool = 16;
constexpr int64_t least_part = 8192;

/// Reserves and settles the shared budget for the requests of one turn.
class Claim : public Meter, public EventSink {
 public:
  Claim(const SharedBudget& shared, Meter& meter, EventSink& events)
      : shared_(shared), meter_(meter), events_(events) {}

  int64_t admit(const Conversation& conversation, int64_t most, const Tariff& tariff) override {
    price_ = tariff.price.value_or(Price());
    estimate_ = std::max<int64_t>(1, conversation.estimated_tokens());
    reserve(most);
    try {
      const int64_t allowed = meter_.admit(conversation, granted_, tariff);
      is_the_limit_ = allowed == granted_;
      return allowed;
    } catch (const Failure&) {
      settle({}, Money());
      throw;
    }
  }

  void emit(const Event& event) override {
    // The shared budget is settled first, since emitting the event throws if the reader has gone.
    if (const auto* usage = std::get_if<event::Usage>(&event))
      settle(usage->tokens, usage->cost.value_or(Money()));
    events_.emit(event);
  }

  /// Whether the shared budget, and not the run's own, limited the last request.
  bool is_the_limit() const { return is_the_limit_; }
  /// Retries with the whole remaining budget after a reply was cut at its share. Throws if it already had all
  /// of it.
  void ask_for_all() {
    if (std::exchange(wants_all_, true) || got_all_) throw exhausted();
  }

 private:
  void reserve(int64_t most) {
    for (Backoff backoff{2ms, 200ms};;) {
      Duration hold = 0ms;
      shared_.change([&](SharedBudget::State& state) {
        hold = state.hold();
        if (hold == 0ms) try_to_reserve(state, most);
      });
      if (request_) return;
      // Runs that were held back together should not return together.
      os::sleep_for(hold == 0ms ? backoff.next() : hold + Duration(os::random_below(hold.count() / 4 + 1)));
    }
  }

  /// Does nothing while the room that it needs may still come back from other requests.
  void try_to_reserve(SharedBudget::State& state, int64_t most) {
    const int64_t prompt_size = std::max(estimate_, estimate_ * state.prompt_percent / 100);
    const Tokens prompt = costliest_prompt(prompt_size, price_);
    const int64_t room = room_in(state, prompt);
    const int64_t wanted = wants_all_ ? most : std::min(most, std::max(least_part, room / parts_of_pool));
    if (room < wanted && shared_.has_requests()) return;
    if (room < smallest_useful_output) throw exhausted();
    got_all_ = room <= wanted;
    granted_ = std::min(room, wanted);
    Tokens most_used = prompt;
    most_used.output = state.is_capped() ? granted_ : 0;
    taken_ = surplus_ = spend_of(most_used);
    surplus_.add(-spend_of({.input = prompt_size}));
    request_ = shared_.mark_request();
    state.spent.add(taken_);
    state.reserved.add(surplus_);
  }

  SharedBudget::Spend spend_of(const Tokens& tokens) const { return {tokens.total(), price_.of(tokens)}; }

  /// How much output fits after the prompt.
  int64_t room_in(const SharedBudget::State& state, const Tokens& prompt) {
    caps_ = state.caps;
    const int64_t by_tokens = caps_.tokens ? *caps_.tokens - state.spent.tokens - prompt.total() : INT64_MAX;
    int64_t by_cost = INT64_MAX;
    if (caps_.cost) {
      const Money left = *caps_.cost - state.spent.cost - price_.of(prompt);
      by_cost = left.nanos > 0 ? price_.output_for(left, prompt.prompt()) : 0;
    }
    cost_is_tighter_ = by_cost < by_tokens;
    return std::min(by_tokens, by_cost);
  }

  void settle(const Tokens& used, Money cost) {
    shared_.change([&](SharedBudget::State& state) {
      state.spent.add({used.total(), cost});
      state.spent.add(-taken_);
      state.reserved.add(-surplus_);
      state.prompt_percent = std::max(state.prompt_percent, used.prompt() * 100 / estimate_);
      request_.reset();
    });
  }

  Error exhausted() const {
    return {Exit::budget,
            concat("the map's budget of ",
                   cost_is_tighter_ ? caps_.cost->shown() : concat(caps_.tokens.value_or(0), " tokens"),
                   " has too little left for a whole turn; raise ",
                   cost_is_tighter_ ? "--max-cost" : "--max-tokens")};
  }

  const SharedBudget& shared_;
  Price price_;
  Meter& meter_;
  EventSink& events_;
  std::optional<os::Lock> request_;
  SharedBudget::Spend taken_;
  SharedBudget::Spend surplus_;  ///< what `taken_` holds beyond the prompt
  Caps caps_;
  int64_t estimate_ = 1;
  int64_t granted_ = 0;
  bool wants_all_ = false;
  bool got_all_ = false;
  bool is_the_limit_ = false;
  bool cost_is_tighter_ = false;
};

}  // namespace

Reply SharedBudgetModel::complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                                  EventSink& events) {
  Claim claim(shared_, meter, events);
  while (true) {
    Reply reply = model_->complete(conversation, answer_schema, claim, claim);
    if (reply.finish != Finish::capped || !claim.is_the_limit()) return reply;
    claim.ask_for_all();
    events.emit(event::TextDiscarded{});
  }
}

}  // namespace zero::usage
