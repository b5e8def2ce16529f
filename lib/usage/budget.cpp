#include "usage/budget.hpp"

#include <algorithm>

namespace zero::usage {
namespace {

constexpr int64_t smallest_useful_output = 16;

}  // namespace

void Budget::emit(const Event& event) {
  const auto* usage = std::get_if<event::Usage>(&event);
  if (!usage) return;
  ++requests_;
  tokens_ += usage->tokens;
  last_request_ = usage->tokens;
  cost_.nanos += usage->cost.value_or(Money()).nanos;
}

std::optional<int64_t> Budget::output_allowance(int64_t prompt) const {
  if (!caps_.tokens && !caps_.cost) return std::nullopt;
  const int64_t left = std::min(left_by_tokens(prompt), left_by_cost(prompt));
  if (left < smallest_useful_output) throw exhausted(prompt);
  return left;
}

Error Budget::exhausted(int64_t prompt) const {
  if (left_by_tokens(prompt) <= left_by_cost(prompt)) {
    return {Exit::budget, concat("the budget of ", *caps_.tokens, " tokens ran out: ", tokens_.total(),
                                 " are used, and a request takes about ", prompt, "; raise --max-tokens")};
  }
  return {Exit::budget, concat("the budget of ", caps_.cost->shown(), " ran out: ", cost_.shown(),
                               " is spent, and the rest is too little for a whole turn; raise --max-cost")};
}

int64_t Budget::left_by_tokens(int64_t prompt) const {
  return caps_.tokens ? *caps_.tokens - tokens_.total() - prompt : INT64_MAX;
}

int64_t Budget::left_by_cost(int64_t prompt) const {
  if (!caps_.cost) return INT64_MAX;
  // What was in the provider's cache last time will be again.
  const int64_t cached = std::min(prompt, last_request_.prompt() - last_request_.input);
  const Money left{caps_.cost->nanos - cost_.nanos -
                   price_->of({.input = prompt - cached, .cache_read = cached}).nanos};
  return left.nanos > 0 ? price_->output_for(left, prompt) : 0;
}

}  // namespace zero::usage
