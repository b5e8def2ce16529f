#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "mask/masker.hpp"

namespace zero::mask {

class Registry;

/// A secret that was shown masked, with the masked text around it.
struct Sighting {
  static constexpr size_t context_size = 256;

  std::string before;
  std::string value;  ///< stand_in_value where a stand-in was shown
  std::string after;
  Origin origin;
  size_t masks = 1;  ///< how many stood for it: a file that is shown by lines has one on each line
};

/// The sighting of `value`, whose mask is at `mask` in `shown`.
Sighting sighting_in(std::string_view shown, Span mask, std::string_view value, Origin origin);

/// What lets a mask that the model copies be turned back into the secret. It is kept in memory only, and the
/// oldest of it gives way.
class Sightings {
 public:
  explicit Sightings(Registry& registry) : registry_(registry) {}

  void add(Sighting sighting);
  /// Notes the masks in what an earlier run was shown. Their values are not known, so a copy is refused.
  void add_earlier(std::string_view shown);
  const std::deque<Sighting>& all() const { return all_; }

  /// Whether any part of the value is from a hidden file, the environment or the config.
  bool is_hidden(const Sighting& sighting) const;
  /// Keeps a value masked that is about to be written after `name`, where it may lack the form that gave it
  /// away.
  void keep_masked(std::string_view name, std::string_view value);

 private:
  Registry& registry_;
  std::deque<Sighting> all_;
  size_t size_ = 0;  ///< in bytes
};

}  // namespace zero::mask
