#include "mask/registry.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/embedded.hpp"
#include "mask/names.hpp"
#include "mask/patterns.hpp"
#include "mask/pem.hpp"
#include "mask/renderings.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

/// Where a value would start that follows a name which ends at `position`.
size_t skip_separator(Input& input, size_t position) {
  constexpr size_t longest = 32;
  const auto separates = [](int c) { return c == '\0' || ascii::is_one_of(c, " \t=:>\"'`\\"); };
  for (const std::string_view encoded : {"%3d", "%3a", "%20"}) {
    if (input.has_in_any_case(position, encoded)) return position + encoded.size();
  }
  return input.skip(position, longest, separates);
}

bool continues_value(int c) {
  return ascii::is_alnum(c) || ascii::is_one_of(c, "_-(") || c == Input::masked;
}

}  // namespace

void Registry::add_credential(std::string_view name, std::string_view value, Exposure exposure) {
  value = trim(value);
  if (is_no_value(value)) return;
  // No search reads through a placeholder, so what lies round one is found piece by piece.
  for (size_t at = 0; (at = value.find(placeholder)) != std::string_view::npos;) {
    add_credential(name, value.substr(0, at), exposure);
    value.remove_prefix(at + placeholder.size());
  }
  if (value.empty()) return;
  const Wanted by = exposure == Exposure::readable ? Wanted::all : Wanted::hidden;
  if (!holds_stand_in(value)) add(name, value, by);
  add_parts(value, by);
  for (const std::string& part : pieces_of_credential(value)) {
    if (!is_commonplace(part) && !is_no_value(part) && !holds_stand_in(part)) add(name, part, by);
  }
}

void Registry::add_variable(std::string_view name, std::string_view value) {
  if (is_credential_name(name)) return add_credential(name, value, Exposure::hidden);
  add_parts(value, Wanted::hidden);
  // The patterns would mask such a value anyway, but only registering it keeps it from being restored.
  for (const std::string_view key : values_of_known_form(value)) {
    if (!is_commonplace(key)) add(name, key, Wanted::hidden);
  }
}

void Registry::add_parts(std::string_view value, Wanted by) {
  for (const Credential& part : credentials_inside(value)) {
    if (!is_no_value(part.value) && !holds_stand_in(part.value)) add(part.name, part.value, by);
  }
  for (const PemBlock& block : pem_blocks_in(value)) {
    if (!block.is_private) continue;
    for (const std::string& line : lines_of_key(block.body)) add("", line, by);
  }
}

void Registry::add(std::string_view name, std::string_view value, Wanted by) {
  if (!is_commonplace(value)) {
    for (const std::string& quoted : quotings_of(value)) add_anywhere(quoted, by);
    for (const std::string& encoded : encodings_of(value)) add_anywhere(encoded, by);
  } else if (!name.empty()) {
    add_beside(name, value, by);
  } else {
    for (const char* usual_name : {"api_key", "api-key", "apikey", "bearer"})
      add_beside(usual_name, value, by);
  }
}

void Registry::add_anywhere(std::string_view rendering, Wanted by) {
  const Needles::Id id = main_.needles.add(rendering);
  if (id >= main_.secrets.size()) main_.secrets.resize(id + 1);
  main_.secrets[id] = std::max(main_.secrets[id], by);
}

void Registry::add_beside(std::string_view name, std::string_view value, Wanted by) {
  constexpr size_t shortest_in_main = 6;
  Index& index = name.size() < shortest_in_main ? short_names_ : main_;
  Values& values = index.values_by_name[index.needles.add(name)];
  for (const std::string& quoted : quotings_of(value)) {
    Wanted& known = values[commonplace_values_.add(quoted)];
    known = std::max(known, by);
  }
}

size_t Registry::find(Input input, Span range, Spans& found, Wanted wanted) const {
  const size_t settled = find_in(main_, input, range, wanted, found);
  return find_in(short_names_, input, {range.begin, settled}, wanted, found);
}

size_t Registry::find_in(const Index& index, Input input, Span range, Wanted wanted, Spans& found) const {
  for (const size_t position : index.needles.candidates(input, range)) {
    for (const auto& [id, end] : index.needles.matches_at(input, position)) {
      if (input.starved()) break;
      if (id < index.secrets.size() && index.secrets[id] >= wanted) found.add({position, end});
      const auto named = index.values_by_name.find(id);
      if (named != index.values_by_name.end())
        find_value(input, {position, end}, named->second, wanted, found);
    }
    if (input.starved()) return position;
  }
  return range.end;
}

void Registry::find_value(Input& input, Span name, const Values& values, Wanted wanted, Spans& found) const {
  // A value may itself start with what looks like more of the separator.
  const size_t latest = skip_separator(input, name.end);
  // None is needed in -ptiger or scott/tiger.
  const bool needs_separator = input.at(name.begin) != '-' && ascii::is_alnum(input.at(name.end - 1));
  for (size_t begin = name.end + (needs_separator ? 1 : 0); begin <= latest; ++begin) {
    for (const auto& [id, end] : commonplace_values_.matches_at(input, begin)) {
      const auto value = values.find(id);
      if (value == values.end() || value->second < wanted) continue;
      if (!continues_value(input.at(end)) && !input.starved()) found.add({begin, end});
    }
  }
}

}  // namespace zero::mask
