#pragma once

#include <optional>

#include "protocol/event.hpp"
#include "protocol/model.hpp"

namespace zero::usage {

struct Caps {
  std::optional<int64_t> tokens;
  std::optional<Money> cost;
};

/// What one run has used, and may still use. It learns of each request from the Usage events.
class Budget : public EventSink, public Meter {
 public:
  /// A cap on cost needs a price.
  Budget(Caps caps, std::optional<Price> price) : caps_(caps), price_(price) {}

  void emit(const Event& event) override;

  int64_t admit(const Conversation& conversation, int64_t most) override;
  /// Names the cap that limited the last request.
  Error exhausted() const;
  /// The size of a request, corrected by what the provider counted in the last one.
  int64_t prompt_size(const Conversation& conversation) const;

  int64_t requests() const { return requests_; }
  const Tokens& tokens() const { return tokens_; }
  /// Nothing if the model has no price.
  std::optional<Money> cost() const { return price_ ? std::optional(cost_) : std::nullopt; }

 private:
  int64_t left_by_tokens(int64_t prompt) const;
  int64_t left_by_cost(int64_t prompt) const;

  Caps caps_;
  std::optional<Price> price_;
  int64_t requests_ = 0;
  Tokens tokens_;
  Tokens last_request_;
  Money cost_;
  int64_t last_estimate_ = 0;
  int64_t last_prompt_ = 0;
};

}  // namespace zero::usage
