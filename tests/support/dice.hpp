#pragma once

#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace zero::test {

/// Seeded choices for property tests, the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  bool one_in(size_t count) { return below(count) == 0; }

  template <typename Choices>
  const auto& pick(const Choices& choices) {
    return choices[below(std::size(choices))];
  }

  /// Between `least` and `most` of `pieces`, joined.
  std::string text(const std::vector<std::string>& pieces, size_t least, size_t most) {
    std::string out;
    for (size_t count = least + below(most - least + 1); count > 0; --count) out += pick(pieces);
    return out;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace zero::test
