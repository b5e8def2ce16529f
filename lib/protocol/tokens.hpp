#pragma once

#include <cstdint>

#include "protocol/money.hpp"

namespace zero {

/// Tokens by class. No token is in two classes, whatever way the provider counts.
struct Tokens {
  int64_t input = 0;  ///< neither read from a cache nor written to one
  int64_t cache_read = 0;
  int64_t cache_write = 0;
  int64_t cache_write_1h = 0;
  int64_t output = 0;
  int64_t reasoning = 0;  ///< not a class: the part of `output` that was reasoning

  int64_t prompt() const { return input + cache_read + cache_write + cache_write_1h; }
  int64_t total() const { return prompt() + output; }
  Tokens& operator+=(const Tokens& other);
  bool operator==(const Tokens&) const = default;
};

/// For a million tokens of each class.
struct Price {
  Money input;
  Money cache_read;
  Money cache_write;
  Money output;

  /// A prompt of more than `above` tokens reprices the whole request.
  struct LongPrompt {
    int64_t above = 0;  ///< 0 if there is no such tier
    int64_t input_percent = 100;
    int64_t output_percent = 100;
  } long_prompt;

  Price scaled(int64_t percent) const;
  Money of(const Tokens& request) const;
  /// How many output tokens `money` buys in a request that has `prompt` tokens.
  int64_t output_for(Money money, int64_t prompt) const;
};

}  // namespace zero
