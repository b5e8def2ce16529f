#include "mcp/tools.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/json_coerce.hpp"
#include "base/regex.hpp"
#include "mcp/content.hpp"

namespace zero::mcp {
namespace {

constexpr size_t longest_tool_name = 64;

std::string name_for_model(const Server& server, const std::string& tool, Strings& taken) {
  const std::string plain = tool_prefix(server) + plain_name(tool);
  if (plain.size() <= longest_tool_name && std::ranges::find(taken, plain) == taken.end())
    return taken.emplace_back(plain);
  const std::string suffix = "_" + sha256_hex(concat(server.name, "/", tool)).substr(0, 8);
  return taken.emplace_back(plain.substr(0, longest_tool_name - suffix.size()) + suffix);
}

/// Some model APIs refuse a whole request for one such schema, but any can be shown as a search result.
bool is_portable(const Json& schema) {
  return std::ranges::none_of(std::array{"anyOf", "oneOf", "allOf", "not", "enum", "$ref"},
                              [&](const char* keyword) { return schema.contains(keyword); });
}

/// Anthropic refuses a whole request for a name such as $top or filter[a].
bool has_odd_property_name(const Json& schema) {
  static const Regex usual("^[A-Za-z0-9_.-]{1,64}$");
  const auto properties = json::member(schema, "properties").items();
  return std::any_of(properties.begin(), properties.end(),
                     [](const auto& one) { return !usual.found_in(one.key()); });
}

Json typed_value(const std::string& key, const std::string& text, const Json& property, const Json& schema) {
  const Strings types = json::types_allowed_by(property, schema);
  const auto allows = [&](std::string_view type) { return std::ranges::find(types, type) != types.end(); };
  if (allows("string")) return text;
  Json value = json::parse_or_null(text);
  const bool is_json = !value.is_null() || text == "null";
  // Without a type, only what reads back the same is taken for a number: not 1.10, nor an id of 30 digits.
  if (types.empty()) return is_json && (!value.is_number() || json::dump(value) == text) ? value : Json(text);
  if (is_json && (allows(value.type_name()) || (value.is_number_integer() && allows("integer"))))
    return value;
  throw Error(Exit::usage, concat(key, " must be JSON of the type ", join(types, " or ")));
}

ToolOutput list_resources(Client& client) {
  Json all = client.list("resources/list", "resources");
  try {
    for (Json& pattern : client.list("resources/templates/list", "resourceTemplates"))
      all.push_back(std::move(pattern));
  } catch (const RpcError&) {
    // Many have no templates, and say so with an error.
  }
  std::string text;
  for (const Json& resource : all) {
    text += concat(json::text(resource, "uri"), json::text(resource, "uriTemplate"), "\t",
                   json::text(resource, "name"), "\t", quotation(json::text(resource, "description")), "\n");
  }
  return {text.empty() ? "There are none." : text};
}

}  // namespace

std::vector<Tool> tools_for_model(Client& client, const Json& listed, Strings& taken) {
  const Server& server = client.server();
  std::vector<Tool> tools;
  const auto add = [&](const std::string& name, const std::string& description, const Json& schema,
                       auto run) {
    tools.push_back(
        {{name_for_model(server, name, taken), description, schema.is_object() ? json::dump(schema) : "{}",
          SideEffect::network, !is_portable(schema) || has_odd_property_name(schema)},
         std::move(run)});
    tools.back().spec.shared_name = concat("mcp__", server.name, "__", name);
  };
  for (const Json& tool : listed) {
    add(json::text(tool, "name"), json::text(tool, "description"), json::member(tool, "inputSchema"),
        [&client, tool](const Json& arguments) {
          return output_from(client.call(tool, arguments), Audience::model);
        });
    if (json::flag(json::member(tool, "annotations"), "readOnlyHint"))
      tools.back().only_reads = [](const Json&) { return true; };
  }
  if (!client.offers("resources")) return tools;
  add("list_resources", concat("List the resources of ", server.name, ": URI, name, description."), nullptr,
      [&client](const Json& /*arguments*/) { return list_resources(client); });
  add("read_resource", concat("Read a resource of ", server.name, "."),
      json::parse(R"({"properties": {"uri": {"type": "string"}}, "required": ["uri"]})"),
      [&client](const Json& arguments) {
        return output_from(client.request("resources/read", {{"uri", json::text(arguments, "uri")}}),
                           Audience::model);
      });
  return tools;
}

Json typed_arguments(const Json& pairs, const Json& schema) {
  const Json& properties = json::member(schema, "properties");
  const Json& others = json::member(schema, "additionalProperties");
  const bool is_closed = others == false || (others.is_null() && !properties.empty() && is_portable(schema));
  Json arguments = Json::object();
  for (const auto& [key, text] : pairs.items()) {
    if (is_closed && !properties.contains(key)) {
      Strings known;
      for (const auto& [name, property] : properties.items()) known.push_back(name);
      throw Error(Exit::usage, concat("the tool has no argument '", key, "'", spelling_hint(key, known)));
    }
    arguments[key] = typed_value(key, text, properties.contains(key) ? properties[key] : others, schema);
  }
  return arguments;
}

bool may_name_tool_of(const Server& server, std::string_view pattern) {
  const std::string prefix = tool_prefix(server);
  const std::string_view literal = pattern.substr(0, pattern.find_first_of("*?["));
  return literal.starts_with(prefix) || (literal != pattern && prefix.starts_with(literal));
}

}  // namespace zero::mcp
