#include "hooks/events.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::hooks {

bool is_foreign_event(std::string_view name) {
  Strings names;
  for (const EventSpec& event : events)
    names.insert(names.end(), {std::string(event.name), std::string(event.shared_name)});
  return is_one_of(name, "Setup PostToolBatch UserPromptExpansion StopFailure") ||
         spelling_hint(name, names).empty();
}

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
