#include "usage/budget.hpp"

#include <algorithm>

namespace zero::usage {

void Budget::emit(const Event& event) {
  if (std::holds_alternative<event::Compacted>(event) || std::holds_alternative<event::Elided>(event))
    miscount_ = 0;
  if (std::holds_alternative<event::ModelSwitched>(event)) last_request_ = {};  // its cache is empty
  const auto* usage = std::get_if<event::Usage>(&event);
  if (!usage) return;
  ++requests_;
  tokens_ += usage->tokens;
  cost_ += usage->cost.value_or(Money());
  has_priced_request_ |= usage->cost && usage->tokens.total() > 0;
  has_unpriced_request_ |= !usage->cost && usage->tokens.total() > 0;
  if (account_) account_->settle(*usage);
  if (usage->failed) return;
  last_request_ = usage->tokens;
  miscount_ = std::max<int64_t>(0, last_request_.prompt() - last_estimate_);
}

int64_t Budget::admit(const Conversation& conversation, int64_t most, const Tariff& tariff) {
  price_ = tariff.price;
  last_prompt_ = prompt_size(conversation);
  last_estimate_ = conversation.estimated_tokens();
  const int64_t left = std::min(left_by_tokens(last_prompt_), left_by_cost(last_prompt_));
  limited_by_account_ = false;
  if (left < smallest_useful_output) throw exhausted();
  const int64_t wanted = std::min(left, most);
  const int64_t granted = account_ ? account_->reserve(likely_classes(last_prompt_), wanted, tariff) : wanted;
  streamed_bytes_ = 0;
  limited_by_account_ = granted < wanted;
  return granted;
}

void Budget::note_delta(size_t bytes) {
  constexpr size_t bytes_per_token = 4;
  streamed_bytes_ += bytes;
  if (account_) account_->note_output(static_cast<int64_t>(streamed_bytes_ / bytes_per_token));
}

int64_t Budget::prompt_size(const Conversation& conversation) const {
  return conversation.estimated_tokens() + miscount_;
}

Error Budget::exhausted() const {
  if (limited_by_account_) return account_->exhausted();
  const int64_t prompt = last_prompt_;
  const char* lent = std::ranges::any_of(loans_, &Loan::is_open) ? " or lent to specialists" : "";
  if (left_by_tokens(prompt) <= left_by_cost(prompt)) {
    return {Exit::budget,
            concat("the budget of ", *caps_.tokens, " tokens ran out: ", tokens_taken(), " are used", lent,
                   ", and a request takes about ", prompt, "; raise --max-tokens")};
  }
  return {Exit::budget,
          concat("the budget of ", caps_.cost->shown(), " ran out: ", cost_taken().shown(), " is spent", lent,
                 ", and the rest is too little for a whole turn; raise --max-cost")};
}

Tokens Budget::tokens() const {
  Tokens all = tokens_;
  for (const auto& loan : loans_) all += loan->tokens;
  return all;
}

std::optional<Money> Budget::cost() const {
  Money all = cost_;
  for (const auto& loan : loans_) {
    if (!loan->cost) return std::nullopt;
    all += *loan->cost;
  }
  return (price_ || has_priced_request_) && !has_unpriced_request_ ? std::optional(all) : std::nullopt;
}

std::shared_ptr<Loan> Budget::lend(int64_t parts, int64_t of) {
  const auto part_of = [&](int64_t left) { return std::max<int64_t>(1, left / of * parts); };
  auto loan = std::make_shared<Loan>();
  if (caps_.tokens) loan->share.tokens = part_of(*caps_.tokens - tokens_taken());
  if (caps_.cost) loan->share.cost = Money{part_of((*caps_.cost - cost_taken()).nanos)};
  loans_.push_back(loan);
  return loan;
}

int64_t Budget::tokens_taken() const {
  int64_t taken = tokens_.total();
  for (const auto& loan : loans_)
    taken += std::max(loan->tokens.total(), loan->is_open ? loan->share.tokens.value_or(0) : 0);
  return taken;
}

Money Budget::cost_taken() const {
  Money taken = cost_;
  for (const auto& loan : loans_)
    taken += std::max(loan->cost, loan->is_open ? loan->share.cost : std::nullopt).value_or(Money());
  return taken;
}

/// Assumes that what was in the provider's cache last time will be again.
Tokens Budget::likely_classes(int64_t prompt) const {
  const int64_t cached = std::min(prompt, last_request_.prompt() - last_request_.input);
  return {.input = prompt - cached, .cache_read = cached};
}

int64_t Budget::left_by_tokens(int64_t prompt) const {
  return caps_.tokens ? *caps_.tokens - tokens_taken() - prompt : INT64_MAX;
}

int64_t Budget::left_by_cost(int64_t prompt) const {
  if (!caps_.cost) return INT64_MAX;
  const Money left = *caps_.cost - cost_taken() - price_->of(likely_classes(prompt));
  return left.nanos > 0 ? price_->output_for(left, prompt) : 0;
}

}  // namespace zero::usage
