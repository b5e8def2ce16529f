#include "base/json.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include "base/error.hpp"
#include "base/json_string.hpp"
#include "base/text.hpp"

namespace zero::json {
namespace {

const Json& null() {
  static const Json value;
  return value;
}

/// Copying and printing a value are recursive, so its depth is checked before anything else touches it.
bool nests_deeper(const Json& value, int levels) {
  if (!value.is_structured()) return false;
  return levels == 0 || std::any_of(value.begin(), value.end(),
                                    [&](const Json& inner) { return nests_deeper(inner, levels - 1); });
}

/// The library's message without its prefix, and without the text it quotes, which may be a secret.
std::string describe(const Json::exception& error) {
  std::string_view message = cut(error.what(), ' ').second;
  constexpr std::string_view prefix = "parse error at ";
  if (message.starts_with(prefix)) message.remove_prefix(prefix.size());
  return std::string(message.substr(0, message.find("; last read")));
}

void append_value(std::string& out, const Json& value) {
  if (value.is_string()) return append_quoted(out, value.get_ref<const std::string&>());
  if (value.is_binary()) {
    out.append(reinterpret_cast<const char*>(value.get_binary().data()), value.get_binary().size());
    return;
  }
  if (!value.is_structured() || value.empty()) {
    out += value.dump();
    return;
  }
  char separator = value.is_object() ? '{' : '[';
  for (auto inner = value.begin(); inner != value.end(); ++inner) {
    out += std::exchange(separator, ',');
    if (value.is_object()) {
      append_quoted(out, inner.key());
      out += ':';
    }
    append_value(out, *inner);
  }
  out += value.is_object() ? '}' : ']';
}

}  // namespace

Json parse(std::string_view text, Comments comments) {
  // The library takes a NUL for the end of the text and ignores what follows.
  if (contains(text, std::string_view("\0", 1))) throw Error("holds NUL bytes; it must be UTF-8 text");
  try {
    Json value = Json::parse(text, nullptr, true, comments == Comments::allowed);
    if (nests_deeper(value, max_depth)) throw Error(concat("nested more than ", max_depth, " levels deep"));
    return value;
  } catch (const Json::exception& error) {
    throw Error(describe(error));
  }
}

std::optional<std::string> repeated_key(std::string_view text) {
  std::vector<std::set<std::string>> open_objects;
  std::optional<std::string> repeated;
  const auto note = [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(parsed.get<std::string>()).second)
      repeated = parsed.get<std::string>();
    return true;
  };
  std::ignore = Json::parse(text, note, false, true);
  return repeated;
}

Json parse_or_null(std::string_view text) {
  try {
    return parse(text);
  } catch (const Error&) {
    return nullptr;
  }
}

std::string dump(const Json& value) {
  std::string out;
  append_value(out, value);
  return out;
}

Json verbatim(std::string_view text) {
  return Json::binary(Json::binary_t::container_type(text.begin(), text.end()));
}

std::string pretty(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
  const auto* members = object.get_ptr<const Json::object_t*>();
  if (!members) return null();
  const auto found = members->find(key);
  return found == members->end() ? null() : found->second;
}

const Json& first(const Json& array) {
  return array.is_array() && !array.empty() ? array.front() : null();
}

const Json& items(const Json& object, std::string_view key) {
  static const Json none = Json::array();
  const Json& value = member(object, key);
  return value.is_array() ? value : none;
}

const std::string& text(const Json& object, std::string_view key) {
  static const std::string none;
  const Json& value = member(object, key);
  return value.is_string() ? value.get_ref<const std::string&>() : none;
}

std::vector<std::string> texts(const Json& object, std::string_view key) {
  std::vector<std::string> all;
  for (const Json& item : items(object, key)) {
    if (item.is_string()) all.push_back(item);
  }
  return all;
}

int64_t count(const Json& object, std::string_view key, int64_t otherwise) {
  constexpr double cap = 1e14;
  const Json& value = member(object, key);
  if (!value.is_number() || value.get<double>() < 0) return otherwise;
  return static_cast<int64_t>(std::min(value.get<double>(), cap));
}

bool flag(const Json& object, std::string_view key) {
  return member(object, key) == true;
}

}  // namespace zero::json
