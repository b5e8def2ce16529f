#include "base/json_lines.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::json {

void for_each_line(std::string_view text, std::string_view name,
                   const std::function<void(const Json&)>& take) {
  text = utf8::without_bom(text);
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty()) continue;
    try {
      const Json value = parse(utf8::repair(line));
      if (!value.is_object()) throw Error("expected a JSON object");
      take(value);
    } catch (const Error& error) {
      throw Error(Exit::usage,
                  concat(name, ", line ", number, ": ", replace_all(error.what(), "line 1, ", "")));
    }
  }
}

void allow_only(const Json& object, std::initializer_list<std::string_view> fields) {
  if (!object.is_object()) throw Error("expected a JSON object");
  for (const auto& [name, value] : object.items()) {
    if (std::ranges::find(fields, name) == fields.end()) {
      throw Error(concat("unknown field '", name, "'", spelling_hint(name, {fields.begin(), fields.end()})));
    }
  }
}

}  // namespace zero::json
