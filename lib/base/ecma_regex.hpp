#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "base/regex.hpp"

struct pcre2_real_code_8;

namespace zero {

class PatternTooCostly : public Error {
 public:
  using Error::Error;
};

/// A pattern as JSON Schema has them. RE2 matches it in linear time where it can. Look-around,
/// back-references and \u need PCRE2, which backtracks, and so has a bound on its work.
class EcmaRegex {
 public:
  /// Throws an Error that says what is wrong with the pattern.
  explicit EcmaRegex(std::string_view pattern);

  /// Throws PatternTooCostly if it reaches that bound.
  bool found_in(std::string_view text) const;

 private:
  std::optional<Regex> linear_;
  std::shared_ptr<pcre2_real_code_8> backtracking_;
};

}  // namespace zero
