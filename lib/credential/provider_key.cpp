#include "credential/provider_key.hpp"

#include "config/keys.hpp"

namespace zero::credential {
namespace {

Strings key_variables(const config::Settings& settings) {
  Strings names{"ZERO_WEBSEARCH_API_KEY"};
  for (const config::CatalogProvider& row : config::catalog_providers()) {
    for (std::string& name : split(row.key_variables, " ")) names.push_back(std::move(name));
  }
  for (const config::Setting& setting : settings.all()) {
    if (setting.key == "apiKeyEnv") names.push_back(std::get<std::string>(setting.value));
  }
  return names;
}

void register_setting(const config::Setting& setting, mask::Masker& masker) {
  if (const auto* headers = std::get_if<config::TextMap>(&setting.value)) {
    for (const auto& [name, value] : *headers) masker.add_variable(name, value);
  } else if (setting.key == "baseURL") {
    masker.add_variable(setting.key, std::get<std::string>(setting.value));
  } else if (config::find_key(setting.section, setting.key)->secret) {
    // "Bearer abc" may be echoed whole, or as its last word.
    const auto& value = std::get<std::string>(setting.value);
    masker.add_secret(value);
    masker.add_secret(cut(value, ' ').second);
  }
}

}  // namespace

std::optional<Key> find_key(const config::Provider& provider, const os::Environment& environment) {
  for (const config::KeySource& source : provider.key_sources) {
    // A key that was pasted, or read from a file with CRLF, brings white space along.
    const std::string value(trim(source.value.empty() ? environment.get(source.name) : source.value));
    if (!value.empty()) return Key{value, source.name};
  }
  return std::nullopt;
}

os::Environment without_keys(os::Environment environment, const config::Settings& settings) {
  for (const std::string& name : key_variables(settings)) environment.unset(name);
  environment.unset("ZERO_PROVIDER_COMMAND");
  return environment;
}

void register_all(const config::Settings& settings, const os::Environment& environment,
                  mask::Masker& masker) {
  for (const std::string& name : key_variables(settings)) masker.add_secret(trim(environment.get(name)));
  for (const config::Setting& setting : settings.all()) register_setting(setting, masker);
}

}  // namespace zero::credential
