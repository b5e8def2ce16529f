#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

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
  /// What one pass over the text looks for: secrets, and the names of commonplace values.
  struct Index {
    Needles needles;
    std::vector<bool> is_secret;  ///< by id
    std::map<Needles::Id, std::set<Needles::Id>> values_by_name;
  };

  void add(std::string_view name, std::string_view value);
  void add_anywhere(std::string_view rendering);
  void add_beside(std::string_view name, std::string_view value);
  void add_parts(std::string_view value);
  size_t find_in(const Index& index, Input input, Span range, Spans& found) const;
  void find_value(Input& input, size_t name_end, const std::set<Needles::Id>& wanted, Spans& found) const;

  Index main_;
  Index short_names_;  ///< apart, since one short needle blunts the filter for all
  Needles commonplace_values_;
};

}  // namespace zero::mask
