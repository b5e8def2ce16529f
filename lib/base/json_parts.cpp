#include "base/json_parts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/text.hpp"

namespace zero::json {

size_t ValueEnd::find(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (is_in_string_) {
      if (std::exchange(is_escaped_, false)) continue;
      is_escaped_ = byte == '\\';
      is_in_string_ = byte != '"';
    } else if (byte == '"') {
      is_in_string_ = true;
    } else if (byte == '{' || byte == '[') {
      ++depth_;
    } else if (byte == '}' || byte == ']') {
      if (depth_ == 0) return at;
      --depth_;
    } else if (depth_ == 0 && (byte == ',' || byte == ':')) {
      return at;
    }
  }
  return npos;
}

Fields fields_of(std::string_view text) {
  Fields fields;
  const Json object = parse_or_null(text);
  if (!object.is_object() || object.empty()) return fields;
  text.remove_prefix(text.find('{'));
  const auto take = [&text] {
    text.remove_prefix(1);
    const std::string_view spelt = text.substr(0, ValueEnd().find(text));
    text.remove_prefix(spelt.size());
    const std::string_view value = trim(spelt);
    return value.starts_with('"') ? parse(value).get<std::string>()
                                  : std::string(value == "null" ? "" : value);
  };
  while (!text.starts_with('}')) {
    std::string name = take();
    fields.emplace_back(std::move(name), take());
  }
  return fields;
}

const std::string* find_field(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? nullptr : &found->second;
}

}  // namespace zero::json
