#include "mcp/mirror.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "base/encoding.hpp"
#include "mcp/rpc.hpp"

namespace zero::mcp {
namespace {

constexpr std::string_view encoded_start = "=?base64?";
constexpr std::string_view encoded_end = "?=";
constexpr const char* header_mark = "x-mcp-header";

bool looks_encoded(std::string_view value) {
  return value.starts_with(encoded_start) && value.substr(encoded_start.size()).ends_with(encoded_end);
}

std::string encoded_header(const std::string& value) {
  const bool plain = std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; }) &&
                     trim(value) == value && !looks_encoded(value);
  return plain ? value : concat(encoded_start, to_base64(value), encoded_end);
}

class MarkFinder {
 public:
  net::Headers headers;

  /// `reachable` is whether only `properties` lead here.
  void visit(const Json& schema, const Json& value, bool reachable, bool is_root) {
    if (!schema.is_structured()) return;
    if (schema.contains(header_mark)) add(schema, value, reachable && !is_root);
    for (const auto& [keyword, inner] : schema.items()) {
      if (keyword == "default" || keyword == "const" || keyword == "enum" || keyword == "examples") continue;
      if (keyword != "properties") {
        visit(inner, nullptr, false, false);
        continue;
      }
      for (const auto& [name, property] : inner.items())
        visit(property, json::member(value, name), reachable, false);
    }
  }

 private:
  void add(const Json& property, const Json& value, bool reachable) {
    const std::string& name = json::text(property, header_mark);
    const std::string& type = json::text(property, "type");
    const auto is_token = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "!#$%&'*+-.^_`|~"); };
    if (!reachable || name.empty() || !std::ranges::all_of(name, is_token) ||
        (type != "string" && type != "integer" && type != "boolean") ||
        !taken_.insert(lowercase(name)).second) {
      throw Error(concat("its schema has an invalid ", header_mark));
    }
    if (value.is_null()) return;
    headers.emplace_back("Mcp-Param-" + name,
                         encoded_header(value.is_string() ? value.get<std::string>() : json::dump(value)));
  }

  std::set<std::string> taken_;
};

}  // namespace

net::Headers standard_headers(const Json& request) {
  const std::string& method = json::text(request, "method");
  const Json& params = json::member(request, "params");
  net::Headers headers{{"MCP-Protocol-Version", json::text(json::member(params, "_meta"), revision_key)},
                       {"Mcp-Method", method}};
  if (method == "tools/call" || method == "prompts/get" || method == "resources/read")
    headers.emplace_back("Mcp-Name",
                         encoded_header(json::text(params, method == "resources/read" ? "uri" : "name")));
  return headers;
}

net::Headers parameter_headers(const Json& schema, const Json& arguments) {
  MarkFinder finder;
  finder.visit(schema, arguments, true, true);
  return std::move(finder.headers);
}

std::string decoded_header(const std::string& value) {
  if (!looks_encoded(value)) return value;
  const size_t size = value.size() - encoded_start.size() - encoded_end.size();
  return from_base64(value.substr(encoded_start.size(), size)).value_or(value);
}

}  // namespace zero::mcp
