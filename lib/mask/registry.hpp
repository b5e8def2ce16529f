#pragma once

#include <set>
#include <string_view>
#include <utility>

#include "mask/needles.hpp"

namespace zero::mask {

/// The values that are known to be secret, and the search for them.
class Registry {
 public:
  /// A value that is a credential, along with those inside it. `name` is empty if it has none.
  void add_credential(std::string_view name, std::string_view value);
  /// A value that is a credential if its name says so, and that may be a URL with one inside.
  void add_variable(std::string_view name, std::string_view value);

  /// Adds the secrets that start in `range` to `found`. Returns the end of the range, or the position at
  /// which the input starved.
  size_t find(Input input, Span range, Spans& found) const;

 private:
  void add(std::string_view name, std::string_view value);
  void add_beside(std::string_view name, std::string_view value);
  void add_parts(std::string_view value);
  size_t find_anywhere(Input input, Span range, Spans& found) const;
  size_t find_beside_names(Input input, Span range, Spans& found) const;
  void find_value(Input& input, const Needles::Match& name, Spans& found) const;

  Needles anywhere_;
  // Commonplace values, which are secret only beside their names.
  Needles names_;
  Needles values_;
  std::set<std::pair<Needles::Id, Needles::Id>> names_and_values_;
};

}  // namespace zero::mask
