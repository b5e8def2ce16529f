#include "mask/needles.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/escapes.hpp"

namespace zero::mask {

/// Follows every way of reading the text at once, since a `%` or `\` may be an escape or part of the secret.
/// The path that is furthest behind moves first, so paths that meet are seen to be the same.
class Needles::Search {
 public:
  Search(const Needles& needles, Input& input) : needles_(needles), input_(input) {}

  std::vector<Match> from(size_t position) && {
    follow({position, Place()});
    while (!waiting_.empty()) {
      const auto hindmost = std::ranges::min_element(waiting_, {}, &Path::position);
      const Path path = *hindmost;
      waiting_.erase(hindmost);
      follow(path);
    }
    return std::move(matches_);
  }

 private:
  struct Path {
    size_t position;
    Place place;
    bool operator==(const Path&) const = default;
  };

  void follow(Path path) {
    do {
      const Node& node = needles_.nodes_[path.place.node];
      if (path.place.next_label == node.label_end) {
        if (node.ends_needle) matches_.push_back({path.place.node, path.position});
        if (node.ends_needle && node.first_child == none) return;
      }
      const int byte = input_.at(path.position);
      if (starts_escape(byte) || is_line_break(byte)) branch(path);
      if (byte < 0 || !needles_.advance(path.place, byte)) return;
      ++path.position;
    } while (waiting_.empty());
    wait(path);
  }

  void branch(const Path& path) {
    const std::optional<Reading> once = read_escape(input_, path.position);
    take(path, once);
    if (!once || starts_escape(once->bytes[0])) take(path, read_double_escape(input_, path.position));
    const bool may_wrap = path.place.node != root && (!once || is_line_break(once->bytes[0]));
    if (may_wrap) take(path, read_wrap(input_, path.position));
  }

  void take(Path path, const std::optional<Reading>& reading) {
    if (!reading) return;
    for (const unsigned char byte : reading->meaning()) {
      if (!needles_.advance(path.place, byte)) return;
    }
    wait({reading->end, path.place});
  }

  void wait(const Path& path) {
    if (std::ranges::find(waiting_, path) == waiting_.end()) waiting_.push_back(path);
  }

  const Needles& needles_;
  Input& input_;
  std::vector<Path> waiting_;
  std::vector<Match> matches_;
};

Needles::Id Needles::add(std::string_view needle) {
  Place place;
  Id parent = root;
  size_t shared = 0;
  for (; shared < needle.size(); ++shared) {
    const Id node = place.node;
    if (!advance(place, static_cast<unsigned char>(needle[shared]))) break;
    if (place.node != node) parent = node;
  }
  Id last = place.next_label == nodes_[place.node].label_end ? place.node : split(parent, place);
  if (shared < needle.size()) last = add_child(last, needle.substr(shared));
  nodes_[last].ends_needle = true;
  if (shared < PrefixFilter::max_width) filter_.add(needle);
  return last;
}

std::vector<Needles::Match> Needles::matches_at(Input& input, size_t position) const {
  std::vector<Match> matches = Search(*this, input).from(position);
  if (!matches.empty() && input.is_inside_placeholder(position)) matches.clear();
  return matches;
}

Needles::Id Needles::child_of(Id parent, char first_byte) const {
  if (parent == root) return children_of_root_[static_cast<unsigned char>(first_byte)];
  Id child = nodes_[parent].first_child;
  while (child != none && nodes_[child].first_byte != first_byte) child = nodes_[child].next_sibling;
  return child;
}

/// The link that leads to that child, or the free one where it would go.
Needles::Id& Needles::link_to(Id parent, char first_byte) {
  if (parent == root) return children_of_root_[static_cast<unsigned char>(first_byte)];
  Id* link = &nodes_[parent].first_child;
  while (*link != none && nodes_[*link].first_byte != first_byte) link = &nodes_[*link].next_sibling;
  return *link;
}

Needles::Id Needles::add_child(Id parent, std::string_view label) {
  const auto begin = static_cast<uint32_t>(labels_.size());
  labels_ += lowercase(label);
  const auto child = static_cast<Id>(nodes_.size());
  nodes_.push_back({.label_begin = begin,
                    .label_end = static_cast<uint32_t>(labels_.size()),
                    .first_byte = labels_[begin]});
  return link_to(parent, labels_[begin]) = child;
}

/// Makes a node end at `place`. The new one is the upper half, so that the ids given out stay true.
Needles::Id Needles::split(Id parent, Place place) {
  Node upper = nodes_[place.node];
  upper.label_end = place.next_label;
  upper.first_child = place.node;
  upper.ends_needle = false;
  const auto id = static_cast<Id>(nodes_.size());
  nodes_.push_back(upper);
  link_to(parent, upper.first_byte) = id;
  Node& lower = nodes_[place.node];
  lower.label_begin = place.next_label;
  lower.first_byte = labels_[place.next_label];
  lower.next_sibling = none;
  return id;
}

bool Needles::advance(Place& place, int byte) const {
  const auto folded = static_cast<char>(ascii::to_lower(byte));
  if (place.next_label < nodes_[place.node].label_end) {
    if (labels_[place.next_label] != folded) return false;
    ++place.next_label;
    return true;
  }
  const Id child = child_of(place.node, folded);
  if (child != none) place = {child, nodes_[child].label_begin + 1};
  return child != none;
}

}  // namespace zero::mask
