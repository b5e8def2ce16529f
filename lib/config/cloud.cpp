#include "config/cloud.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "config/model_names.hpp"

namespace zero::config {
namespace {

std::string setting_of(const Provider& provider, const Settings& settings, std::string_view key) {
  return settings.get<std::string>(Section::providers, provider.name, key).value_or("");
}

/// Anything else could turn the host's name into that of another domain.
bool is_host_label(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return ascii::is_alnum(c) || c == '-'; });
}

WireFormat format_for(Cloud cloud, const std::string& model) {
  // On Azure a model goes by the name of its deployment, which only resembles the maker's.
  if (contains(lowercase(model), "claude")) return WireFormat::messages;
  if (cloud == Cloud::google) return contains(model, "gemini") ? WireFormat::gemini : WireFormat::chat;
  return maker_of(model) == "openai" || model.empty() ? WireFormat::responses : WireFormat::chat;
}

std::string host_of(const Provider& provider, const std::string& resource) {
  const std::string& region = provider.region;
  if (provider.cloud == Cloud::aws) return concat("bedrock-runtime.", region, ".amazonaws.com");
  if (provider.cloud == Cloud::azure) return (resource.empty() ? "resource" : resource) + ".openai.azure.com";
  if (region == "global") return "aiplatform.googleapis.com";
  return is_one_of(region, "us eu") ? concat("aiplatform.", region, ".rep.googleapis.com")
                                    : region + "-aiplatform.googleapis.com";
}

/// One address serves both APIs, whichever of them the user copied it from.
std::string base_path_of(const Provider& provider) {
  std::string path = provider.base_url.path;
  const auto drop = [&](std::string_view ending) {
    if (path.ends_with(ending)) path.resize(path.size() - ending.size());
  };
  drop("/");
  if (provider.cloud == Cloud::google) return contains(path, "/v1") ? path : path + "/v1";
  if (path == "/v1" && provider.format != WireFormat::messages) return path;
  for (const char* ending : {"/v1", "/anthropic", "/openai"}) drop(ending);
  return path + (provider.format == WireFormat::messages ? "/anthropic" : "/openai/v1");
}

}  // namespace

void route_to_model(Provider& provider, const Settings& settings, const std::string& model) {
  const std::string resource = setting_of(provider, settings, "resource");
  const std::string address = setting_of(provider, settings, "baseURL");
  if (provider.region.empty()) provider.region = provider.cloud == Cloud::aws ? "us-east-1" : "global";
  provider.format = parse_wire_format(setting_of(provider, settings, "apiFormat"))
                        .value_or(format_for(provider.cloud, model));
  net::Url& url = provider.base_url;
  if (!address.empty()) {
    url = net::Url::parse(address);
  } else if (is_host_label(provider.region + resource)) {
    url = net::Url::parse("https://" + host_of(provider, resource));
  }
  url.path = base_path_of(provider);
  if (provider.format == WireFormat::messages && url.host.ends_with(".openai.azure.com"))
    url.host = replace_all(url.host, ".openai.azure.com", ".services.ai.azure.com");
}

void require_address(const Provider& provider, const Settings& settings) {
  const std::string resource = setting_of(provider, settings, "resource");
  if (!is_host_label(provider.region + resource))
    throw Error(Exit::setup,
                concat("the region or resource of ", provider.name, " may hold only letters, digits and -"));
  if (provider.cloud == Cloud::azure && resource.empty() &&
      setting_of(provider, settings, "baseURL").empty()) {
    throw Error(Exit::setup,
                concat("the provider ", provider.name,
                       " has no address; set AZURE_OPENAI_ENDPOINT, or its \"resource\" in the config"));
  }
}

}  // namespace zero::config
