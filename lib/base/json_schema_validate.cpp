// Applies a schema that json_schema.cpp has checked.
#include <nlohmann/json.hpp>

#include <cmath>

#include "base/error.hpp"
#include "base/json_formats.hpp"
#include "base/json_schema.hpp"

namespace zero {
namespace {

constexpr size_t max_faults = 10;
constexpr int max_nesting = 3 * json::max_depth;
constexpr int64_t max_steps = 20'000'000;

bool has_type(const Json& value, const Json& type) {
  if (type.is_array())
    return std::any_of(type.begin(), type.end(), [&](const Json& one) { return has_type(value, one); });
  if (type == "integer") return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
  return type == value.type_name();
}

bool is_multiple(const Json& value, const Json& step) {
  if (step.is_number_integer()) return std::fmod(value.get<long double>(), step.get<long double>()) == 0;
  const double quotient = value.get<double>() / step.get<double>();
  constexpr double rounding_error = 1e-15;  // 0.3 / 0.1 is not quite 3
  return std::abs(quotient - std::round(quotient)) <= rounding_error * std::abs(quotient);
}

bool has_duplicates(Json list) {
  std::sort(list.begin(), list.end());
  return std::adjacent_find(list.begin(), list.end()) != list.end();
}

}  // namespace

class SchemaValidator {
 public:
  SchemaValidator(const JsonSchema& schema, int64_t& steps, int nesting = 0)
      : schema_(schema), steps_(steps), nesting_(nesting) {}

  void validate(const Json& value, const Json& schema, const std::string& at) {
    require(schema != false, at, "is not allowed");
    if (!schema.is_object() || faults.size() == max_faults) return;
    if (++nesting_ > max_nesting || ++steps_ > max_steps)
      throw Error("the schema refers to itself without end");
    check_any(value, schema, at);
    check_combinations(value, schema, at);
    if (value.is_number()) check_number(value, schema, at);
    if (value.is_string()) check_string(value.get_ref<const std::string&>(), schema, at);
    if (value.is_array()) check_array(value, schema, at);
    if (value.is_object()) check_object(value, schema, at);
    --nesting_;
  }

  Strings faults;

 private:
  void require(bool satisfied, const std::string& at, std::string_view complaint) {
    if (!satisfied && faults.size() < max_faults)
      faults.push_back(concat(at.empty() ? "the value" : at, " ", complaint));
  }

  bool accepts(const Json& value, const Json& schema) const {
    SchemaValidator trial(schema_, steps_, nesting_);
    trial.validate(value, schema, "");
    return trial.faults.empty();
  }

  void check_count(int64_t count, const Json& schema, std::string_view keyword, const std::string& at,
                   std::string_view noun) {
    const int64_t least = json::count(schema, concat("min", keyword));
    const int64_t most = json::count(schema, concat("max", keyword), count);
    if (count < least) require(false, at, concat("must have at least ", least, " ", noun));
    if (count > most) require(false, at, concat("must have at most ", most, " ", noun));
  }

  void check_any(const Json& value, const Json& schema, const std::string& at) {
    if (schema.contains("$ref")) validate(value, *schema_.targets_.at(&schema), at);
    if (schema.contains("type") && !has_type(value, schema["type"]))
      require(false, at, "must be of type " + json::dump(schema["type"]));
    if (schema.contains("const") && value != schema["const"])
      require(false, at, "must be " + json::dump(schema["const"]));
    const Json& choices = json::member(schema, "enum");
    if (choices.is_array() && std::find(choices.begin(), choices.end(), value) == choices.end()) {
      require(false, at, "must be one of " + json::dump(choices));
    }
  }

  void check_combinations(const Json& value, const Json& schema, const std::string& at) {
    const auto count_accepting = [&](const Json& schemas) {
      return std::count_if(schemas.begin(), schemas.end(),
                           [&](const Json& one) { return accepts(value, one); });
    };
    for (const Json& one : json::items(schema, "allOf")) validate(value, one, at);
    if (schema.contains("anyOf"))
      require(count_accepting(schema["anyOf"]) > 0, at, "must match one of anyOf");
    if (schema.contains("oneOf"))
      require(count_accepting(schema["oneOf"]) == 1, at, "must match exactly one of oneOf");
    if (schema.contains("not"))
      require(!accepts(value, schema["not"]), at, "must not match the schema in 'not'");
    if (schema.contains("if"))
      validate(value, json::member(schema, accepts(value, schema["if"]) ? "then" : "else"), at);
  }

  void check_number(const Json& value, const Json& schema, const std::string& at) {
    const auto check_bound = [&](const char* keyword, bool holds, std::string_view relation) {
      const Json& bound = json::member(schema, keyword);
      if (bound.is_number() && !holds)
        require(false, at, concat("must be ", relation, " ", json::dump(bound)));
    };
    const Json& least = json::member(schema, "minimum");
    const Json& most = json::member(schema, "maximum");
    // In draft 4 the exclusive keywords are flags on the other two.
    json::flag(schema, "exclusiveMinimum") ? check_bound("minimum", value > least, "more than")
                                           : check_bound("minimum", value >= least, "at least");
    json::flag(schema, "exclusiveMaximum") ? check_bound("maximum", value < most, "less than")
                                           : check_bound("maximum", value <= most, "at most");
    check_bound("exclusiveMinimum", value > json::member(schema, "exclusiveMinimum"), "more than");
    check_bound("exclusiveMaximum", value < json::member(schema, "exclusiveMaximum"), "less than");
    if (schema.contains("multipleOf"))
      check_bound("multipleOf", is_multiple(value, schema["multipleOf"]), "a multiple of");
  }

  void check_string(const std::string& text, const Json& schema, const std::string& at) {
    check_count(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }), schema,
                "Length", at, "characters");
    const std::string& pattern = json::text(schema, "pattern");
    if (!pattern.empty()) require(schema_.patterns_.at(pattern).found_in(text), at, "must match " + pattern);
    const std::string& format = json::text(schema, "format");
    if (schema_.formats_ == JsonSchema::Formats::checked && !fits_format(text, format))
      require(
          false, at,
          concat("must have the format ", format, format.ends_with("time") ? ", with Z or an offset" : ""));
  }

  void check_array(const Json& list, const Json& schema, const std::string& at) {
    check_count(std::ssize(list), schema, "Items", at, "items");
    const bool old_tuple = json::member(schema, "items").is_array();
    const Json& leading = json::items(schema, old_tuple ? "items" : "prefixItems");
    const Json& rest = json::member(schema, old_tuple ? "additionalItems" : "items");
    for (size_t i = 0; i < list.size(); ++i)
      validate(list[i], i < leading.size() ? leading[i] : rest, concat(at, "/", i));
    if (json::flag(schema, "uniqueItems")) require(!has_duplicates(list), at, "must not repeat an item");
    if (!schema.contains("contains")) return;
    const auto found = std::count_if(list.begin(), list.end(),
                                     [&](const Json& item) { return accepts(item, schema["contains"]); });
    require(found > 0 || schema.contains("minContains"), at, "must have an item that matches 'contains'");
    check_count(found, schema, "Contains", at, "items that match 'contains'");
  }

  void check_object(const Json& object, const Json& schema, const std::string& at) {
    check_count(std::ssize(object), schema, "Properties", at, "properties");
    require_names(object, json::items(schema, "required"), at);
    for (const auto& [name, value] : object.items()) {
      check_property(name, value, schema, concat(at, "/", name));
      for (const char* keyword : {"dependencies", "dependentRequired", "dependentSchemas"}) {
        const Json& dependent = json::member(json::member(schema, keyword), name);
        dependent.is_array() ? require_names(object, dependent, at) : validate(object, dependent, at);
      }
    }
  }

  void require_names(const Json& object, const Json& names, const std::string& at) {
    for (const Json& name : names)
      require(object.contains(name), concat(at, "/", name.get<std::string>()), "is required");
  }

  void check_property(const std::string& name, const Json& value, const Json& schema, const std::string& at) {
    if (schema.contains("propertyNames"))
      require(accepts(name, schema["propertyNames"]), at, "is not an allowed name");
    const Json& declared = json::member(json::member(schema, "properties"), name);
    bool known = !declared.is_null();
    validate(value, declared, at);
    for (const auto& [pattern, inner] : json::member(schema, "patternProperties").items()) {
      if (!schema_.patterns_.at(pattern).found_in(name)) continue;
      known = true;
      validate(value, inner, at);
    }
    if (!known) validate(value, json::member(schema, "additionalProperties"), at);
  }

  const JsonSchema& schema_;
  int64_t& steps_;
  int nesting_;
};

Strings JsonSchema::faults_of(const Json& value) const {
  int64_t steps = 0;
  SchemaValidator validator(*this, steps);
  validator.validate(value, *root_, "");
  return std::move(validator.faults);
}

}  // namespace zero
