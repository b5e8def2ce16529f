#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "tools/web.hpp"
#include "web/search.hpp"

namespace zero::tools {
namespace {

constexpr int64_t default_search_limit = 5;
constexpr size_t max_field_size = 600;

ToolOutput search_the_web(const Context& context, const os::Environment& environment, const Json& arguments) {
  const web::SearchQuery query{json::text(arguments, "query"),
                               static_cast<size_t>(json::count(arguments, "limit", default_search_limit)),
                               json::items(arguments, "domains").get<Strings>()};
  if (trim(query.words).empty()) throw Error("the query is empty");
  const auto line = [&](std::string_view field) {
    return concat(utf8::head(join(split(context.masker.mask(field), " \t\r\n"), " "), max_field_size), "\n");
  };
  Strings entries;
  for (const web::SearchResult& result : web::search(query, environment)) {
    entries.push_back(
        concat(entries.size() + 1, ". ", line(result.title), line(result.url), line(result.snippet)));
  }
  return {entries.empty() ? "No results." : join(entries, "\n")};
}

}  // namespace

Tool web_search_tool(const Context& context, const os::Environment& environment) {
  return {{"web_search", "Search the web, or only the given domains.",
           R"({"properties": {"query": {"type": "string"},
                              "limit": {"type": "integer", "minimum": 1, "maximum": 10},
                              "domains": {"type": "array", "items": {"type": "string"}}},
               "required": ["query"]})",
           SideEffect::network},
          std::bind_front(search_the_web, std::cref(context), std::cref(environment))};
}

}  // namespace zero::tools
