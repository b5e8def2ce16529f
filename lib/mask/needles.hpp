#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mask/input.hpp"
#include "mask/prefix_filter.hpp"

namespace zero::mask {

/// Strings to find in any letter case, with any of their characters escaped once or twice.
/// They are kept in a radix tree, so adding one costs little more than copying it.
class Needles {
 public:
  using Id = uint32_t;

  struct Match {
    Id needle;
    size_t end;
  };

  /// `needle` is not empty. The same one always gets the same id.
  Id add(std::string_view needle);
  /// It grows with each needle that is new.
  size_t size() const { return nodes_.size(); }
  /// The positions in `range` that are worth a call to `matches_at`.
  std::vector<size_t> candidates(const Input& input, Span range) const {
    return filter_.candidates(input, range);
  }
  std::vector<Match> matches_at(Input& input, size_t position) const;

 private:
  static constexpr Id root = 0;
  static constexpr Id none = 0;  ///< the root is nobody's child

  struct Node {
    uint32_t label_begin = 0;  ///< in `labels_`
    uint32_t label_end = 0;
    Id first_child = none;
    Id next_sibling = none;
    char first_byte = 0;
    bool ends_needle = false;
  };

  /// A point on the way down the tree.
  struct Place {
    Id node = root;
    uint32_t next_label = 0;
    bool operator==(const Place&) const = default;
  };

  class Search;

  Id child_of(Id parent, char first_byte) const;
  Id add_child(Id parent, std::string_view label);
  Id split(Id parent, Place place);
  Id& link_to(Id parent, char first_byte);
  /// Follows one byte down the tree, if some needle goes on with it.
  bool advance(Place& place, int byte) const;

  std::string labels_;
  std::vector<Node> nodes_{Node()};
  std::array<Id, 256> children_of_root_{};
  PrefixFilter filter_;
};

}  // namespace zero::mask
