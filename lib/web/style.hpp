#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"

// As much of CSS as it takes to tell that a reader would not see something.
namespace zero::web {

/// Values by property, both in lower case.
using Declarations = std::map<std::string, std::string, std::less<>>;

/// Adds those of a `style` attribute, which replace earlier ones.
void add_declarations(Declarations& to, std::string_view text);

/// Whether they hide an element with all that is in it.
bool hides_element(const Declarations& style);

using Colour = std::array<int, 3>;
constexpr Colour white{255, 255, 255};

/// What text inherits, and an inner element may set right again.
struct TextLook {
  bool invisible = false;
  bool tiny = false;
  bool transparent = false;
  std::optional<Colour> colour;
  std::optional<Colour> background;

  void apply(const Declarations& style);
  bool is_legible() const;
};

/// The rules of a page's <style> elements whose selector is one class or id.
class StyleSheet {
 public:
  void add(std::string_view css);
  /// `selectors` are an element's own, as ".class" and "#id". It gets nothing if a rule that is not
  /// understood might show it again.
  Declarations declarations_for(const Strings& selectors) const;

 private:
  void add_rule(std::string_view selectors, std::string_view body, bool is_conditional);

  std::map<std::string, std::map<size_t, Declarations>> rules_;  ///< by selector, and then by place
  std::set<std::string> uncertain_;
  size_t count_ = 0;
};

}  // namespace zero::web
