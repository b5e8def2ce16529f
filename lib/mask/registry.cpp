#include "mask/registry.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/embedded.hpp"
#include "mask/names.hpp"
#include "mask/renderings.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

/// Where a value would start that follows a name which ends at `position`.
size_t skip_separator(Input& input, size_t position) {
  constexpr size_t longest = 32;
  const auto separates = [](int c) { return ascii::is_one_of(c, " \t=:>\"'`\\"); };
  for (const std::string_view encoded : {"%3d", "%3a", "%20"}) {
    if (input.has_in_any_case(position, encoded)) return position + encoded.size();
  }
  return input.skip(position, longest, separates);
}

bool continues_value(int c) {
  return ascii::is_alnum(c) || ascii::is_one_of(c, "_-(") || c == Input::masked;
}

}  // namespace

void Registry::add_credential(std::string_view name, std::string_view value) {
  value = trim(value);
  if (is_no_value(value)) return;
  // No search reads through a placeholder, so what lies round one is found piece by piece.
  for (size_t at = 0; (at = value.find(placeholder)) != std::string_view::npos;) {
    add_credential(name, value.substr(0, at));
    value.remove_prefix(at + placeholder.size());
  }
  if (value.empty()) return;
  add(name, value);
  add_parts(value);
  for (const std::string& part : pieces_of_credential(value)) {
    if (!is_commonplace(part)) add(name, part);
  }
}

void Registry::add_variable(std::string_view name, std::string_view value) {
  is_credential_name(name) ? add_credential(name, value) : add_parts(value);
}

void Registry::add_parts(std::string_view value) {
  for (const Credential& part : credentials_inside(value)) {
    if (!is_no_value(part.value)) add(part.name, part.value);
  }
}

void Registry::add(std::string_view name, std::string_view value) {
  if (!is_commonplace(value)) {
    for (const std::string& quoted : quotings_of(value)) anywhere_.add(quoted);
    for (const std::string& encoded : encodings_of(value)) anywhere_.add(encoded);
  } else if (!name.empty()) {
    add_beside(name, value);
  } else {
    for (const char* usual_name : {"api_key", "api-key", "apikey", "bearer"}) add_beside(usual_name, value);
  }
}

void Registry::add_beside(std::string_view name, std::string_view value) {
  const Needles::Id name_id = names_.add(name);
  for (const std::string& quoted : quotings_of(value))
    names_and_values_.emplace(name_id, values_.add(quoted));
}

size_t Registry::find(Input input, Span range, Spans& found) const {
  return find_beside_names(input, {range.begin, find_anywhere(input, range, found)}, found);
}

size_t Registry::find_anywhere(Input input, Span range, Spans& found) const {
  for (const size_t position : anywhere_.candidates(input, range)) {
    const std::vector<Needles::Match> matches = anywhere_.matches_at(input, position);
    if (input.starved()) return position;
    for (const Needles::Match& match : matches) found.add({position, match.end});
  }
  return range.end;
}

size_t Registry::find_beside_names(Input input, Span range, Spans& found) const {
  for (const size_t position : names_.candidates(input, range)) {
    for (const Needles::Match& name : names_.matches_at(input, position)) find_value(input, name, found);
    if (input.starved()) return position;
  }
  return range.end;
}

void Registry::find_value(Input& input, const Needles::Match& name, Spans& found) const {
  // A value may itself start with what looks like more of the separator.
  const size_t latest = skip_separator(input, name.end);
  for (size_t begin = name.end + 1; begin <= latest; ++begin) {
    for (const Needles::Match& value : values_.matches_at(input, begin)) {
      if (!names_and_values_.contains({name.needle, value.needle})) continue;
      if (!continues_value(input.at(value.end)) && !input.starved()) found.add({begin, value.end});
    }
  }
}

}  // namespace zero::mask
