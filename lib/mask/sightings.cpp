#include "mask/sightings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/colours.hpp"
#include "mask/registry.hpp"
#include "mask/stand_in.hpp"

namespace zero::mask {
namespace {

size_t bytes_in(const Sighting& sighting) {
  return sizeof sighting + sighting.before.size() + sighting.value.size() + sighting.after.size();
}

}  // namespace

Sighting sighting_in(std::string_view shown, Span mask, std::string_view value, Origin origin) {
  const size_t lead = std::min(mask.begin, Sighting::context_size);
  // A word diff sets the old and the new value side by side, and the two together are in no file.
  const bool is_word_diff =
      contains(value, "\x1b[m") && (contains(value, removed_colour) || contains(value, added_colour));
  if (origin == Origin::command && is_word_diff) origin = Origin::elsewhere;
  // A command's colours are not part of the file that it printed.
  return {std::string(shown.substr(mask.begin - lead, lead)),
          origin == Origin::command ? without_colours(value) : std::string(value),
          std::string(shown.substr(mask.end, Sighting::context_size)), origin};
}

void Sightings::add(Sighting sighting) {
  constexpr size_t capacity = 4 * MiB;
  size_ += bytes_in(all_.emplace_back(std::move(sighting)));
  for (; size_ > capacity; all_.pop_front()) size_ -= bytes_in(all_.front());
}

void Sightings::add_earlier(std::string_view shown) {
  for (size_t at = 0; (at = shown.find(placeholder, at)) != npos; ++at)
    add(sighting_in(shown, {at, at + placeholder.size()}, placeholder, Origin::elsewhere));
}

bool Sightings::is_hidden(const Sighting& sighting) const {
  if (sighting.value == stand_in_value) return true;
  const std::string before = without_colours(sighting.before);
  const auto holds_hidden = [&](const std::string& value) {
    const std::string text = before + value;
    Spans found;
    registry_.find(Input(text, true), {0, text.size()}, found, Registry::Wanted::hidden);
    return found.overlaps({before.size(), text.size()});
  };
  return holds_hidden(sighting.value) || holds_hidden(without_colours(sighting.value));
}

void Sightings::keep_masked(std::string_view name, std::string_view value) {
  if (!value.starts_with("-----BEGIN ")) registry_.add_credential(name, value, Exposure::readable);
}

}  // namespace zero::mask
