#include "web/search.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "credential/provider_key.hpp"
#include "net/form.hpp"
#include "net/http_client.hpp"
#include "web/fetch.hpp"
#include "web/links.hpp"

namespace zero::web {
namespace {

constexpr std::string_view endpoint_variable = "ZERO_WEBSEARCH_BASE_URL";
constexpr Duration search_time = 10s;

net::Url endpoint_of(const os::Environment& environment) {
  try {
    return web_url(environment.get(endpoint_variable));
  } catch (const Error& error) {
    throw Error(concat(endpoint_variable, ": ", error.what()));
  }
}

void aim_at_searxng(net::Url& url, const std::string& words) {
  if (url.path.ends_with('/')) url.path.pop_back();
  if (!url.path.ends_with("/search")) url.path += "/search";
  url.query += concat(url.query.empty() ? "?" : "&", "format=json&q=", net::percent_encode(words));
}

/// No redirect is followed, so the key goes nowhere else.
Download ask_endpoint(const SearchQuery& query, const os::Environment& environment) {
  net::Request request{"GET", endpoint_of(environment), {{"Accept", "application/json"}}};
  if (const std::optional<credential::ProviderKey> key = credential::search_key(environment))
    request.headers.emplace_back("Authorization", "Bearer " + key->value);
  Strings sites;
  for (const std::string& domain : query.domains) sites.push_back(" site:" + domain);
  const std::string words = query.words + join(sites, " OR");
  const std::string provider = environment.get("ZERO_WEBSEARCH_PROVIDER");
  Json fields{{"query", words}, {"limit", query.limit}};
  if (!provider.empty()) fields["provider"] = provider;
  const std::string body = json::dump(fields);
  if (lowercase(provider) == "searxng") {
    aim_at_searxng(request.url, words);
  } else {
    request.method = "POST";
    request.headers.emplace_back("Content-Type", "application/json");
    request.body = body;
  }
  net::HttpClient client(environment, {});
  return download_of(request.url, client.send_once(request, {}, os::Deadline::after(search_time)));
}

std::string first_text(const Json& item, std::initializer_list<std::string_view> keys) {
  const auto* key =
      std::ranges::find_if(keys, [&](std::string_view one) { return !json::text(item, one).empty(); });
  return key == keys.end() ? "" : json::text(item, *key);
}

bool is_wanted(const std::string& address, const Strings& domains) {
  try {
    const std::string host = "." + web_url(address).host;
    const auto covers = [&](const std::string& domain) { return host.ends_with("." + lowercase(domain)); };
    return domains.empty() || std::ranges::any_of(domains, covers);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool has_search_endpoint(const os::Environment& environment) {
  return !environment.get(endpoint_variable).empty();
}

std::vector<SearchResult> search(const SearchQuery& query, const os::Environment& environment) {
  const Download answer = ask_endpoint(query, environment);
  if (answer.status / 100 != 2) throw Error(concat(answer.url.shown(), " answered HTTP ", answer.status));
  const Json document = json::parse_or_null(answer.body);
  const Json& items = document.is_array() ? document : json::member(document, "results");
  if (!items.is_array()) throw Error(answer.url.shown() + " did not answer with a JSON list of results");
  std::vector<SearchResult> results;
  for (const Json& item : items) {
    SearchResult result{json::text(item, "title"), first_text(item, {"url", "link"}),
                        first_text(item, {"snippet", "content", "description"})};
    if (results.size() < query.limit && is_wanted(result.url, query.domains))
      results.push_back(std::move(result));
  }
  return results;
}

}  // namespace zero::web
