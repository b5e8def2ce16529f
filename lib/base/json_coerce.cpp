#include "base/json_coerce.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace zero::json {
namespace {

using Choices = std::vector<const Json*>;

/// A schema from an MCP server may refer to itself, or branch without end.
constexpr int max_schema_steps = 64;

const Json& referred_to(const std::string& reference, const Json& root) {
  const Json* target = &root;
  for (const std::string& name : split(reference, "#/")) target = &member(*target, name);
  return *target;
}

void add_choices(const Json& schema, const Json& root, int& steps_left, Choices& choices) {
  const size_t known = choices.size();
  if (--steps_left > 0 && !schema.contains("type")) {
    if (schema.contains("$ref"))
      add_choices(referred_to(text(schema, "$ref"), root), root, steps_left, choices);
    for (const char* keyword : {"anyOf", "oneOf", "allOf"}) {
      for (const Json& choice : items(schema, keyword)) add_choices(choice, root, steps_left, choices);
    }
  }
  if (choices.size() == known) choices.push_back(&schema);
}

/// The plain schemas that `schema` stands for, with its references and alternatives followed.
Choices choices_of(const Json& schema, const Json& root) {
  Choices choices;
  int steps_left = max_schema_steps;
  add_choices(schema, root, steps_left, choices);
  return choices;
}

bool has_one_of(const Json& value, const Strings& types) {
  return std::ranges::any_of(types, [&](const std::string& type) {
    return type == value.type_name() || (type == "integer" && value.is_number_integer());
  });
}

/// What a value of the wrong type may have been meant as, the likeliest first.
std::vector<Json> readings_of(const Json& value) {
  std::vector<Json> readings;
  Json parsed = value;
  if (value.is_string()) {
    const auto& written = value.get_ref<const std::string&>();
    const std::string lowered = lowercase(trim(written));
    parsed = parse_or_null(is_one_of(lowered, "true false") ? lowered : written);
    if (!parsed.is_null() || lowered == "null") readings.push_back(parsed);
  }
  constexpr double largest_exact = 9e15;
  if (const double number = parsed.is_number_float() ? parsed.get<double>() : NAN;
      std::trunc(number) == number && std::abs(number) < largest_exact)
    readings.emplace_back(static_cast<int64_t>(number));
  if (parsed.is_number_unsigned() && parsed.get<uint64_t>() <= 1) readings.emplace_back(parsed == 1);
  // A fraction is not taken for text, since 1.10 would become "1.1".
  if (value.is_number_integer() || value.is_boolean()) readings.emplace_back(dump(value));
  if (value.is_array() && value.size() == 1) readings.push_back(value.front());
  if (!value.is_null()) readings.push_back(Json::array({value}));
  return readings;
}

class Coercion {
 public:
  explicit Coercion(const Json& root) : root_(root) {}

  Strings notes;

  void apply(Json& value, const Json& schema, const std::string& name, int depth) {
    if (!schema.is_object() || depth == max_schema_steps) return;
    if (const Strings types = types_allowed_by(schema, root_); !types.empty() && !has_one_of(value, types)) {
      const std::vector<Json> readings = readings_of(value);
      const auto fitting =
          std::ranges::find_if(readings, [&](const Json& one) { return has_one_of(one, types); });
      if (fitting != readings.end()) value = *fitting;
    }
    Choices choices = choices_of(schema, root_);
    std::erase_if(choices, [&](const Json* choice) {
      const Strings types = types_allowed_by(*choice, root_);
      return !types.empty() && !has_one_of(value, types);
    });
    // With two that fit, the limits of either may not be the ones that are meant.
    if (choices.size() == 1) apply_details(value, *choices.front(), name, depth);
  }

 private:
  void apply_details(Json& value, const Json& schema, const std::string& name, int depth) {
    if (const Json& most = member(schema, "maximum"); value.is_number() && most.is_number() && value > most) {
      notes.push_back(concat(name, " was lowered from ", dump(value), " to its limit of ", dump(most)));
      value = most;
    }
    const Json& words = items(schema, "enum");
    if (value.is_string() && std::find(words.begin(), words.end(), value) == words.end()) {
      for (const Json& word : words) {
        if (word.is_string() && lowercase(dump(word)) == lowercase(dump(value))) value = word;
      }
    }
    if (value.is_array()) {
      for (Json& item : value) apply(item, member(schema, "items"), name, depth + 1);
    } else if (value.is_object()) {
      for (auto field = value.begin(); field != value.end(); ++field)
        apply(*field, member(member(schema, "properties"), field.key()), field.key(), depth + 1);
    }
  }

  const Json& root_;
};

}  // namespace

Strings types_allowed_by(const Json& schema, const Json& root) {
  Strings types;
  for (const Json* choice : choices_of(schema, root)) {
    if (!choice->contains("type")) return {};
    for (const Json& type : member(*choice, "type")) {
      if (type.is_string()) types.push_back(type);
    }
  }
  return types;
}

Strings coerce(Json& value, const Json& root) {
  Coercion coercion(root);
  coercion.apply(value, root, "the value", 0);
  return std::move(coercion.notes);
}

}  // namespace zero::json
