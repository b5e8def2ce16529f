#include "protocol/tokens.hpp"

#include <algorithm>

namespace zero {
namespace {

using Wide = __int128_t;

/// A price is per million tokens, and a tier is in percent.
constexpr Wide scale = 1'000'000 * 100;

Price::LongPrompt tier_for(const Price& price, int64_t prompt) {
  return price.long_prompt.above > 0 && prompt > price.long_prompt.above ? price.long_prompt
                                                                         : Price::LongPrompt{};
}

/// Far beyond any real figure, and small enough to be added up.
int64_t narrowed(Wide value) {
  return static_cast<int64_t>(std::min<Wide>(value, INT64_MAX / 1024));
}

}  // namespace

Tokens& Tokens::operator+=(const Tokens& other) {
  input += other.input;
  cache_read += other.cache_read;
  cache_write += other.cache_write;
  cache_write_1h += other.cache_write_1h;
  output += other.output;
  reasoning += other.reasoning;
  return *this;
}

Price Price::scaled(int64_t percent) const {
  const auto part = [&](Money money) { return Money{money.nanos * percent / 100}; };
  return {part(input), part(cache_read), part(cache_write), part(output), long_prompt};
}

Money Price::of(const Tokens& request) const {
  const LongPrompt tier = tier_for(*this, request.prompt());
  // Only Anthropic has one-hour cache writes, at twice the price of input.
  const Wide prompt = Wide(input.nanos) * (request.input + 2 * request.cache_write_1h) +
                      Wide(cache_read.nanos) * request.cache_read +
                      Wide(cache_write.nanos) * request.cache_write;
  const Wide scaled = prompt * tier.input_percent + Wide(output.nanos) * request.output * tier.output_percent;
  return {narrowed((scaled + scale - 1) / scale)};
}

int64_t Price::output_for(Money money, int64_t prompt) const {
  if (output.nanos == 0) return narrowed(INT64_MAX);
  return narrowed(money.nanos * scale / (Wide(output.nanos) * tier_for(*this, prompt).output_percent));
}

}  // namespace zero
