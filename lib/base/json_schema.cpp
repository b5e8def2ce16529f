// Checks that a schema is one that json_schema_validate.cpp can apply.
#include "base/json_schema.hpp"

#include <nlohmann/json.hpp>

#include <set>

#include "base/error.hpp"
#include "base/json_schema_index.hpp"

namespace zero {
namespace {

using Keywords = std::initializer_list<std::string_view>;

const Keywords hold_a_schema{
    "items", "additionalItems", "additionalProperties", "contains", "propertyNames", "not", "if", "then",
    "else"};
const Keywords hold_a_list{"allOf", "anyOf", "oneOf", "prefixItems"};
const Keywords hold_a_map{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"};
const Keywords hold_a_number{"minimum",     "maximum",       "multipleOf",   "minLength",
                             "maxLength",   "minItems",      "maxItems",     "minContains",
                             "maxContains", "minProperties", "maxProperties"};
const Keywords unsupported{"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef"};
const Keywords type_names{"null", "boolean", "object", "array", "number", "integer", "string"};

bool is_among(std::string_view word, Keywords words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_list_of_strings(const Json& value) {
  return value.is_array() &&
         std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); });
}

bool names_types(const Json& value) {
  const auto is_type = [](const Json& name) {
    return name.is_string() && is_among(name.get<std::string>(), type_names);
  };
  return value.is_array() ? std::all_of(value.begin(), value.end(), is_type) : is_type(value);
}

}  // namespace

class SchemaChecker {
 public:
  explicit SchemaChecker(JsonSchema& schema) : schema_(schema) {}

  void check(const Json& schema, const std::string& where) {
    if (schema.is_boolean() || !seen_.insert(&schema).second) return;
    require(schema.is_object(), where, "must be a schema: an object, true or false");
    require(++depth_ <= 2 * json::max_depth, where, "is at the end of too long a chain of $ref");
    for (const auto& [keyword, value] : schema.items()) {
      const std::string at = concat(where, "/", keyword);
      require(!is_among(keyword, unsupported), at, "is not supported");
      if (keyword == "$ref") follow(schema, at);
      check_subschemas(keyword, value, at);
      check_assertion(keyword, value, at);
    }
    --depth_;
  }

 private:
  static void require(bool satisfied, const std::string& where, std::string_view complaint) {
    if (!satisfied) throw Error(concat(where, " ", complaint));
  }

  void check_subschemas(const std::string& keyword, const Json& value, const std::string& at) {
    const bool is_list = is_among(keyword, hold_a_list) || (keyword == "items" && value.is_array());
    const bool lists_names = keyword == "dependencies" || keyword == "dependentRequired";
    if (is_list || is_among(keyword, hold_a_map) || lists_names) {
      require(is_list ? value.is_array() : value.is_object(), at,
              is_list ? "must be a list" : "must be an object");
      for (const auto& [name, inner] : value.items()) {
        if (keyword == "patternProperties") compile(name, at);
        if (!lists_names || !is_list_of_strings(inner)) check(inner, concat(at, "/", name));
      }
    } else if (is_among(keyword, hold_a_schema)) {
      check(value, at);
    }
  }

  void follow(const Json& schema, const std::string& at) {
    require(schema["$ref"].is_string(), at, "must be a string");
    if (!index_) index_.emplace(*schema_.root_);
    const Json& target = index_->target_of(schema);
    schema_.targets_[&schema] = &target;
    check(target, json::text(schema, "$ref"));
  }

  void check_assertion(const std::string& keyword, const Json& value, const std::string& at) {
    if (is_among(keyword, hold_a_number)) require(value.is_number(), at, "must be a number");
    if (keyword.starts_with("exclusiveM"))
      require(value.is_number() || value.is_boolean(), at, "must be a number");
    if (keyword == "multipleOf") require(value > 0, at, "must be more than 0");
    if (keyword == "type")
      require(names_types(value), at, "must be null, boolean, object, array, number, integer or string");
    if (keyword == "required") require(is_list_of_strings(value), at, "must be a list of names");
    if (keyword == "enum") require(value.is_array(), at, "must be a list");
    if (keyword == "uniqueItems") require(value.is_boolean(), at, "must be true or false");
    if (keyword == "pattern") {
      require(value.is_string(), at, "must be a string");
      compile(value.get<std::string>(), at);
    }
  }

  void compile(const std::string& pattern, const std::string& at) {
    try {
      schema_.patterns_.try_emplace(pattern, pattern);
    } catch (const Error& error) {
      throw Error(concat(at, ": ", error.what()));
    }
  }

  JsonSchema& schema_;
  std::optional<SchemaIndex> index_;
  std::set<const Json*> seen_;
  int depth_ = 0;
};

JsonSchema::JsonSchema(Json schema, Formats formats)
    : root_(std::make_unique<Json>(std::move(schema))), formats_(formats) {
  SchemaChecker(*this).check(*root_, "#");
}

JsonSchema::JsonSchema(JsonSchema&&) noexcept = default;
JsonSchema::~JsonSchema() = default;

}  // namespace zero
