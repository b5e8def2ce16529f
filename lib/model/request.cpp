#include "model/request.hpp"

#include "credential/sigv4.hpp"
#include "model/wire.hpp"

namespace zero::model {
namespace {

using config::Cloud;
using config::WireFormat;
using KeyKind = credential::ProviderKey::Kind;

std::string base_path(const config::Provider& provider) {
  const std::string& path = provider.base_url.path;
  return path.substr(0, path.find_last_not_of('/') + 1);
}

std::string vertex_endpoint(const config::Provider& provider, const Key& key, const std::string& model) {
  const std::string project = provider.project.empty() && key ? key->project : provider.project;
  if (project.empty())
    throw Error(
        Exit::setup,
        "its credential names no project; set GOOGLE_CLOUD_PROJECT, or its \"project\" in the config");
  const std::string location = concat("/projects/", project, "/locations/", provider.region);
  if (provider.format == WireFormat::messages)
    return concat(location, "/publishers/anthropic/models/", model, ":streamRawPredict");
  if (provider.format == WireFormat::gemini)
    return concat(location, "/publishers/google/models/", model, ":streamGenerateContent?alt=sse");
  return location + "/endpoints/openapi/chat/completions";
}

std::string key_header(const config::Provider& provider, const credential::ProviderKey& key) {
  if (!provider.auth_header.empty()) return provider.auth_header;
  if (key.kind == KeyKind::bearer || provider.cloud == Cloud::google) return "Authorization";
  if (provider.cloud == Cloud::azure && provider.format != WireFormat::messages) return "api-key";
  return std::string(wire_for(provider.format).auth_header);
}

void authenticate(net::Request& request, const config::Provider& provider,
                  const credential::ProviderKey& key) {
  if (key.kind == KeyKind::aws) {
    const char* service = request.url.host.starts_with("bedrock-mantle.") ? "bedrock-mantle" : "bedrock";
    return credential::sign_for_aws(request, key, provider.region, service, os::now());
  }
  const std::string name = key_header(provider, key);
  const std::string scheme =
      provider.auth_scheme.value_or(lowercase(name) == "authorization" ? "Bearer" : "");
  net::add_default(request.headers, name, concat(scheme, scheme.empty() ? "" : " ", key.value));
  if (!key.quota_project.empty()) net::add_default(request.headers, "x-goog-user-project", key.quota_project);
}

/// `endpoint` follows the base URL's path.
net::Request request_to(const config::Provider& provider, std::string method, std::string_view endpoint) {
  net::Request request{
      std::move(method), provider.base_url, {provider.headers.begin(), provider.headers.end()}};
  net::Url& url = request.url;
  const auto [path, query] = cut(endpoint, '?');
  url.path = concat(base_path(provider), path);
  if (!query.empty()) url.query += concat(url.query.empty() ? "?" : "&", query);
  const auto& [name, version] = wire_for(provider.format).version_header;
  if (!name.empty() && provider.cloud != Cloud::google) net::add_default(request.headers, name, version);
  return request;
}

}  // namespace

net::Request turn_request(const config::Provider& provider, const Key& key, const std::string& model,
                          std::string_view body, bool is_flex) {
  const bool is_vertex = provider.cloud == Cloud::google;
  net::Request request = request_to(provider, "POST",
                                    is_vertex ? vertex_endpoint(provider, key, model)
                                              : wire_for(provider.format).path(base_path(provider), model));
  request.body = body;
  net::add_default(request.headers, "Content-Type", "application/json");
  net::add_default(request.headers, "Accept", "text/event-stream");
  if (is_vertex && is_flex) {
    net::add_default(request.headers, "X-Vertex-AI-LLM-Request-Type", "shared");
    net::add_default(request.headers, "X-Vertex-AI-LLM-Shared-Request-Type", "flex");
  }
  if (key) authenticate(request, provider, *key);
  return request;
}

net::Request listing_request(const config::Provider& provider, const Key& key) {
  // The list is under the same version as the endpoint for turns. OpenRouter's is public.
  const std::string turns = wire_for(provider.format).path(base_path(provider), "model");
  const std::string version = turns.starts_with("/v1") ? turns.substr(0, turns.find('/', 1)) : "";
  net::Request request =
      request_to(provider, "GET", provider.catalog_id == "openrouter" ? "/key" : version + "/models");
  if (key) authenticate(request, provider, *key);
  return request;
}

}  // namespace zero::model
