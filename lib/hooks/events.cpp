#include "hooks/events.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::hooks {

EventKind parse_event(std::string_view name) {
  Strings names;
  for (const EventSpec& event : events) {
    if (name == event.name || name == event.shared_name) return event.kind;
    names.emplace_back(event.name);
  }
  const std::string hint = spelling_hint(name, names);
  throw Error(concat("there is no event '", name, "'",
                     hint.empty() ? "; the events are " + join(names, ", ") : hint));
}

}  // namespace zero::hooks
