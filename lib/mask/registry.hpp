#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "mask/masker.hpp"
#include "mask/needles.hpp"

namespace zero::mask {

/// The values that are known to be secret, and the search for them.
class Registry {
 public:
  /// In rising order, so that a search can ask for one kind and those above it.
  enum class Wanted : uint8_t { nothing, all, hidden };

  /// A value that is a credential, along with those inside it. `name` is empty if it has none.
  void add_credential(std::string_view name, std::string_view value, Exposure exposure);
  /// A hidden value that is a credential if its name or form says so, or that may be a URL with one inside.
  void add_variable(std::string_view name, std::string_view value);

  /// Adds the secrets that start in `range` to `found`. Returns the end of the range, or the position at
  /// which the input starved.
  size_t find(Input input, Span range, Spans& found, Wanted wanted = Wanted::all) const;
  /// It grows with each value that is new.
  size_t size() const {
    return main_.needles.size() + short_names_.needles.size() + commonplace_values_.size();
  }

 private:
  /// For each needle, the narrowest search that finds it.
  using Values = std::map<Needles::Id, Wanted>;

  /// What one pass over the text looks for: secrets, and the names of commonplace values.
  struct Index {
    Needles needles;
    std::vector<Wanted> secrets;  ///< by id
    std::map<Needles::Id, Values> values_by_name;
  };

  void add(std::string_view name, std::string_view value, Wanted by);
  void add_anywhere(std::string_view rendering, Wanted by);
  void add_beside(std::string_view name, std::string_view value, Wanted by);
  void add_parts(std::string_view value, Wanted by);
  size_t find_in(const Index& index, Input input, Span range, Wanted wanted, Spans& found) const;
  void find_value(Input& input, Span name, const Values& values, Wanted wanted, Spans& found) const;

  Index main_;
  Index short_names_;  ///< apart, since one short needle blunts the filter for all
  Needles commonplace_values_;
};

}  // namespace zero::mask
