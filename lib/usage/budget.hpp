#pragma once

#include <optional>

#include "protocol/event.hpp"

namespace zero::usage {

struct Caps {
  std::optional<int64_t> tokens;
  std::optional<Money> cost;
};

/// What one run has used, and may still use. It learns of each request from the Usage events.
class Budget : public EventSink {
 public:
  /// A cap on cost needs a price.
  Budget(Caps caps, std::optional<Price> price) : caps_(caps), price_(price) {}

  void emit(const Event& event) override;

  /// How much output is left for a request whose prompt is about `prompt` tokens; nothing if there is no cap.
  /// Throws exhausted() if too little is left to be worth the request.
  std::optional<int64_t> output_allowance(int64_t prompt) const;
  /// Names the cap that is closest to running out.
  Error exhausted(int64_t prompt) const;

  int64_t requests() const { return requests_; }
  const Tokens& tokens() const { return tokens_; }
  int64_t last_prompt() const { return last_request_.prompt(); }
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
};

}  // namespace zero::usage
