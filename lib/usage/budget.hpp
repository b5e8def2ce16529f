#pragma once

#include <memory>
#include <optional>

#include "protocol/event.hpp"
#include "protocol/model.hpp"
#include "usage/account.hpp"

namespace zero::usage {

struct Caps {
  std::optional<int64_t> tokens;
  std::optional<Money> cost;
};

/// A part of a run's budget that a child spends. The child enters its own requests in the ledger.
struct Loan {
  Caps share;
  bool is_open = false;  ///< while it is, all of the share counts as used
  Tokens tokens;
  std::optional<Money> cost = Money();  ///< unknown for a model with no price
};

/// What one run has used, and may still use. It learns of each request from the Usage events.
class Budget : public EventSink, public Meter {
 public:
  /// A cap on cost needs a price. `account` is null for a run that has no ledger.
  Budget(Caps caps, std::optional<Price> price, Account* account)
      : caps_(caps), price_(price), account_(account) {}

  void emit(const Event& event) override;

  int64_t admit(const Conversation& conversation, int64_t most, const Tariff& tariff) override;
  /// For each piece of text or reasoning that the model sends.
  void note_delta(size_t bytes);
  /// Names the cap that limited the last request.
  Error exhausted() const;
  /// The size of a request, corrected by what the provider counted in the last one.
  int64_t prompt_size(const Conversation& conversation) const;

  int64_t requests() const { return requests_; }
  /// These two include what children have used. There is no cost if a model has no price.
  Tokens tokens() const;
  std::optional<Money> cost() const;

  /// Lends the fraction `parts`/`of` of what is neither used nor lent.
  std::shared_ptr<Loan> lend(int64_t parts, int64_t of);

 private:
  int64_t tokens_taken() const;
  Money cost_taken() const;
  Tokens likely_classes(int64_t prompt) const;
  int64_t left_by_tokens(int64_t prompt) const;
  int64_t left_by_cost(int64_t prompt) const;

  Caps caps_;
  std::optional<Price> price_;  ///< of the latest request
  bool has_priced_request_ = false;
  bool has_unpriced_request_ = false;
  Account* account_;
  bool limited_by_account_ = false;
  int64_t requests_ = 0;
  Tokens tokens_;
  Tokens last_request_;
  Money cost_;
  std::vector<std::shared_ptr<const Loan>> loans_;
  int64_t last_estimate_ = 0;
  int64_t last_prompt_ = 0;
  size_t streamed_bytes_ = 0;  ///< in answer to the last request
  int64_t miscount_ = 0;       ///< how far the estimate of the last prompt fell short of the provider's count
};

}  // namespace zero::usage
