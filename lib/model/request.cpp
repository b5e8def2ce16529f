#include "model/request.hpp"

#include "model/wire.hpp"

namespace zero::model {

net::Request request_to(const config::Provider& provider, const std::optional<credential::ProviderKey>& key,
                        std::string method, std::string_view endpoint) {
  const Wire& wire = wire_for(provider.format);
  net::Request request{
      std::move(method), provider.base_url, {provider.headers.begin(), provider.headers.end()}};
  net::Url& url = request.url;
  const auto [path, query] = cut(endpoint, '?');
  url.path = concat(base_path(provider), path);
  if (!query.empty()) url.query += concat(url.query.empty() ? "?" : "&", query);

  if (!wire.version_header.first.empty())
    net::add_default(request.headers, wire.version_header.first, wire.version_header.second);
  if (key) {
    const std::string name =
        provider.auth_header.empty() ? std::string(wire.auth_header) : provider.auth_header;
    const std::string scheme =
        provider.auth_scheme.value_or(lowercase(name) == "authorization" ? "Bearer" : "");
    net::add_default(request.headers, name, concat(scheme, scheme.empty() ? "" : " ", key->value));
  }
  return request;
}

std::string base_path(const config::Provider& provider) {
  const std::string& path = provider.base_url.path;
  return path.substr(0, path.find_last_not_of('/') + 1);
}

}  // namespace zero::model
