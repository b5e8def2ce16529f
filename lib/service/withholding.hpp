#pragma once

#include <set>

#include "base/text.hpp"
#include "mask/masker.hpp"

// Shows a unit, a script or a .env that may hold secrets which nobody has told us of. Unlike the masker,
// which must leave prose alone, it withholds whole lines, and any that is in doubt. Time is linear in the
// text.
namespace zero::service {

class Withholder {
 public:
  /// `secrets` are withheld however short they are, and so is whatever the masker finds.
  Withholder(const Strings& secrets, const mask::Masker& masker);

  using Lines = std::set<std::string, std::less<>>;

  /// For a text that zero wrote, whose lines need not be harmless by their shape. Call it first.
  void vouch_for(std::string_view text);
  /// Notes the values on the lines that will be withheld. Call it for every text before showing any.
  void collect(std::string_view text);
  /// A line for each of `text`, where only LF ends one.
  Strings show(std::string_view text) const;

 private:
  void note(std::string_view value);
  bool holds_value(std::string_view line) const;

  const mask::Masker& masker_;
  Lines own_lines_;
  std::set<std::string, std::less<>> endings_;  ///< of the values, since a value can't recur without its end
  std::set<size_t> sizes_;                      ///< of those
};

/// The lines that only `before` has, after "- ", and those that only `after` has, after "+ ". `after` is what
/// zero would write.
std::string masked_diff(std::string_view before, std::string_view after, Withholder withholder);

}  // namespace zero::service
