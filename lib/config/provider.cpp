#include "config/provider.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "config/cloud.hpp"

namespace zero::config {
namespace {

constexpr std::string_view compatible_suffix = "-compatible";

/// The settings of one provider.
class ProviderSettings {
 public:
  ProviderSettings(const Settings& settings, const std::string& name) : settings_(settings), name_(name) {}

  const Setting* find(std::string_view key) const { return settings_.find(Section::providers, name_, key); }
  template <typename Type>
  std::optional<Type> get(std::string_view key) const {
    return settings_.get<Type>(Section::providers, name_, key);
  }
  std::string text(std::string_view key, std::string_view otherwise = "") const {
    return get<std::string>(key).value_or(std::string(otherwise));
  }
  [[noreturn]] void reject(std::string_view key, std::string_view complaint) const {
    throw Error(Exit::setup, concat(find(key)->source, ": ", find(key)->path(), " ", complaint));
  }

 private:
  const Settings& settings_;
  const std::string& name_;
};

WireFormat format_of(const ProviderSettings& entry, const CatalogProvider* row, bool at_own_address) {
  if (const auto format = parse_wire_format(entry.text("apiFormat"))) return *format;
  const CatalogProvider* kind = vendor_of_kind(entry.text("providerKind"));
  const WireFormat format = kind ? kind->format : row ? row->format : WireFormat::chat;
  // Few servers but OpenAI's own have the Responses API.
  const bool is_openai = at_own_address && row->id == "openai";
  return format == WireFormat::responses && !is_openai ? WireFormat::chat : format;
}

/// apiKey beats apiKeyEnv, unless that comes from a higher layer.
std::vector<KeySource> key_sources(const ProviderSettings& entry, std::string_view catalog_variables) {
  std::vector<KeySource> sources;
  const Setting* literal = entry.find("apiKey");
  const Setting* variable = entry.find("apiKeyEnv");
  if (variable) sources.push_back({entry.text("apiKeyEnv")});
  if (literal && (!variable || literal->layer >= variable->layer)) {
    sources.insert(sources.begin(), {literal->path(), entry.text("apiKey")});
  }
  // If the user names a key, no other key may be used in its place.
  if (sources.empty() && !entry.find("apiKeyCommand")) {
    for (const std::string& name : split(catalog_variables, " ")) sources.push_back({name});
  }
  return sources;
}

void add_authentication(Provider& provider, const ProviderSettings& entry, const CatalogProvider* row) {
  const bool may_use_catalog_key = row && !provider.address_is_projects;
  provider.key_sources = key_sources(entry, may_use_catalog_key ? row->key_variables : "");
  provider.key_command = entry.text("apiKeyCommand");
  provider.needs_key = entry.find("apiKeyEnv") || entry.find("oauth.clientID") ||
                       (may_use_catalog_key && provider.cloud != Cloud::none) ||
                       (!provider.catalog_id.empty() && !provider.key_sources.empty());
  provider.auth_header = entry.text("authHeader");
  provider.auth_scheme = entry.get<std::string>("authScheme");
  provider.headers = entry.get<TextMap>("customHeaders").value_or(TextMap());
  if (entry.find("organization")) provider.headers.emplace("OpenAI-Organization", entry.text("organization"));
  if (!provider.project.empty() && provider.cloud == Cloud::none)
    provider.headers.emplace("OpenAI-Project", provider.project);
  if (const Setting* whole_value = entry.find("authHeaderValue")) {
    provider.key_sources = {{whole_value->path(), entry.text("authHeaderValue")}};
    provider.auth_scheme = "";
  }
}

Provider provider_named(const Settings& settings, const std::string& name) {
  const ProviderSettings entry(settings, name);
  const CatalogProvider* row = catalog_row_of(settings, name);
  const Setting* address = entry.find("baseURL");
  if (!row && !address) entry.reject("providerKind", "needs a baseURL beside it");

  Provider provider{.name = name, .description = entry.text("description")};
  provider.base_url = net::Url::parse(entry.text("baseURL", row ? row->base_url : ""));
  const bool at_own_address =
      row && (!address || provider.base_url.origin() == net::Url::parse(row->base_url).origin());
  provider.catalog_id = at_own_address ? row->id : "";
  provider.based_on = row ? row->id : "";
  provider.cloud = row ? row->cloud : Cloud::none;
  provider.region = entry.text("region");
  provider.project = entry.text("project");
  provider.format = format_of(entry, row, at_own_address);
  provider.model = entry.text("model", row ? row->default_model : "");
  provider.context_window = entry.get<int64_t>("contextWindow").value_or(row ? row->context_window : 0);
  provider.parse_think_tags = entry.get<bool>("parseThinkTags").value_or(true);
  provider.omit_fields = entry.get<Strings>("omitFields").value_or(split(row ? row->omit_fields : "", " "));
  provider.configured = entry.find("name");
  provider.only_when_named = !provider.configured && row && row->key_variables.empty();
  provider.address_is_projects = address && address->layer == Layer::project;
  add_authentication(provider, entry, row);
  if (provider.cloud != Cloud::none) route_to_model(provider, settings, provider.model);
  return provider;
}

/// An entry that names no server is OpenAI's, as in the Go program, unless its key variable or its name
/// points to another provider, whose key must not be sent to OpenAI.
const CatalogProvider* implied_row(const ProviderSettings& entry, const std::string& name) {
  for (const CatalogProvider& row : catalog_providers()) {
    const Strings variables = split(row.key_variables, " ");
    if (std::ranges::find(variables, entry.text("apiKeyEnv")) != variables.end()) return &row;
  }
  return vendor_of_kind(name == "gemini" ? name : "openai");
}

/// "azure" is a natural name for an entry that spells out an address and a key itself.
bool describes_own_server(const ProviderSettings& entry) {
  const auto is_set = [&](const char* key) { return entry.find(key) != nullptr; };
  return !is_set("catalogID") && is_set("baseURL") && entry.find("baseURL")->layer != Layer::environment &&
         std::ranges::any_of(
             std::array{"providerKind", "apiKey", "apiKeyEnv", "apiKeyCommand", "authHeaderValue"}, is_set);
}

/// GitHub's service has closed. Taken for OpenAI's, such an entry would send GitHub's token there.
bool is_github_models(const ProviderSettings& entry, const std::string& name) {
  return !entry.find("baseURL") &&
         (entry.text("catalogID", name) == "github" || entry.text("apiKeyEnv") == "GITHUB_TOKEN");
}

bool is_in_users_config(const Settings& settings, const std::string& name) {
  return std::ranges::any_of(settings.all(), [&](const Setting& setting) {
    return setting.section == Section::providers && setting.entry == name && setting.key == "name" &&
           setting.layer != Layer::project;
  });
}

/// OPENAI_API_KEY often holds the key of a gateway, which must not be sent to OpenAI.
bool shares_key_with_users_server(const Provider& vendor, const std::vector<Provider>& all) {
  const auto is_vendors_source = [&](const KeySource& source) {
    return std::ranges::find(vendor.key_sources, source.name, &KeySource::name) != vendor.key_sources.end();
  };
  return !vendor.catalog_id.empty() && std::ranges::any_of(all, [&](const Provider& other) {
    return other.catalog_id.empty() && std::ranges::any_of(other.key_sources, is_vendors_source);
  });
}

}  // namespace

std::string Provider::key_advice() const {
  if (cloud != Cloud::none) return "see zero credential check " + name;
  return key_sources.empty() ? "run zero auth login " + name : "set " + key_sources.front().name;
}

const CatalogProvider* vendor_of_kind(std::string_view kind) {
  if (kind.ends_with(compatible_suffix)) kind.remove_suffix(compatible_suffix.size());
  const CatalogProvider* row = find_catalog_provider(kind == "gemini" ? "google" : kind);
  return row && !row->variable_prefixes.empty() ? row : nullptr;
}

const CatalogProvider* catalog_row_of(const Settings& settings, const std::string& name) {
  const ProviderSettings entry(settings, name);
  const CatalogProvider* named = find_catalog_provider(entry.text("catalogID", name));
  if (named && (named->cloud == Cloud::none || !describes_own_server(entry))) return named;
  if (entry.find("catalogID")) entry.reject("catalogID", "is not in the catalog; see zero providers");
  // An address in the environment overrides the vendor's own, whereas one in a file defines another server.
  const Setting* address = entry.find("baseURL");
  const bool has_own_address = address && address->layer != Layer::environment;
  if (!has_own_address && !entry.find("providerKind")) return implied_row(entry, name);
  const std::string kind = entry.text("providerKind", "openai");
  const CatalogProvider* vendor = vendor_of_kind(kind);
  if (kind.ends_with(compatible_suffix)) return nullptr;
  const bool elsewhere = has_own_address && net::Url::parse(entry.text("baseURL")).origin() !=
                                                net::Url::parse(vendor->base_url).origin();
  return elsewhere ? nullptr : vendor;
}

std::vector<Provider> providers(const Settings& settings) {
  Strings names = settings.entries(Section::providers);
  std::erase_if(names, [&](const std::string& name) {
    const ProviderSettings entry(settings, name);
    return !entry.find("name") || is_github_models(entry, name);
  });
  for (const CatalogProvider& row : catalog_providers()) {
    if (std::ranges::find(names, row.id) == names.end()) names.emplace_back(row.id);
  }
  std::vector<Provider> all;
  for (const std::string& name : names) all.push_back(provider_named(settings, name));
  for (Provider& provider : all) {
    provider.key_is_for_another_server =
        shares_key_with_users_server(provider, all) && !is_in_users_config(settings, provider.name);
    provider.only_when_named |= provider.key_is_for_another_server;
    const Setting* active = settings.find(Section::top, "", "activeProvider");
    provider.uses_cloud_identity =
        provider.cloud != Cloud::none &&
        (is_in_users_config(settings, provider.name) ||
         (active && active->layer != Layer::project && active->value == Value(provider.name)));
  }
  return all;
}

const Provider& find_provider(const std::vector<Provider>& all, const std::string& name, Exit exit,
                              std::string_view source) {
  auto found = std::ranges::find(all, name, &Provider::name);
  if (found == all.end() && name == "gemini") found = std::ranges::find(all, "google", &Provider::name);
  if (found != all.end()) return *found;
  if (name == "github") throw Error(exit, concat(source, " names github, whose models service has closed"));
  Strings names;
  for (const Provider& provider : all) names.push_back(provider.name);
  const std::string hint = spelling_hint(name, names);
  throw Error(exit, concat(source, " names the unknown provider '", name, "'",
                           hint.empty() ? "; see zero providers" : hint));
}

}  // namespace zero::config
