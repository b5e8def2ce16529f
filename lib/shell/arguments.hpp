#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace zero::shell {

using Words = std::span<const std::string>;

/// A program's arguments as getopt reads them. Lists of options are separated by spaces: "-f --force".
class GetoptArguments {
 public:
  enum class Options { anywhere, first };

  /// `valued` lists the options that take a value.
  GetoptArguments(Words words, std::string_view valued, Options where = Options::anywhere);

  /// The value of the last of `options` that was given.
  std::optional<std::string> value(std::string_view options) const;
  /// The value of each of `options` that was given, in order.
  Strings values(std::string_view options) const;
  bool has(std::string_view options) const { return value(options).has_value(); }
  const Strings& operands() const { return operands_; }

 private:
  /// Returns whether the last option in `word` still lacks its value.
  bool add_options(std::string_view word, std::string_view valued);

  std::vector<std::pair<std::string, std::string>> options_;
  Strings operands_;
};

/// `words` without its first `count`.
inline Words after(Words words, size_t count) {
  return words.subspan(std::min(count, words.size()));
}

/// Removes from the start of `words` those that are `wanted`, and returns them.
Words take_while(Words& words, bool (*wanted)(const std::string&));
/// Puts `values` in place of a word that is `placeholder`. Within a longer word, it puts the first.
Strings substitute(Words words, const std::string& placeholder, Words values);

}  // namespace zero::shell
