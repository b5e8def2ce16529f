#include "credential/variables.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "config/catalog.hpp"

namespace zero::credential {
namespace {

Strings file_variables(const config::Settings& settings) {
  Strings names;
  for (const std::string& name : key_variables(settings)) names.push_back(name + file_suffix);
  return names;
}

}  // namespace

Strings key_variables(const config::Settings& settings) {
  Strings names{search_key_variable};
  for (const config::CatalogProvider& row : config::catalog_providers()) {
    for (std::string& name : split(row.key_variables, " ")) names.push_back(std::move(name));
  }
  for (const config::Setting& setting : settings.all()) {
    if (setting.key == "apiKeyEnv") names.push_back(std::get<std::string>(setting.value));
  }
  return names;
}

os::Environment without_keys(os::Environment environment, const config::Settings& settings) {
  for (const Strings& names :
       {key_variables(settings),
        file_variables(settings),
        {systemd_directory_variable, daemon_token_variable, std::string("ZERO_PROVIDER_COMMAND")}}) {
    for (const std::string& name : names) environment.unset(name);
  }
  return without_token(std::move(environment));
}

os::Environment without_token(os::Environment environment) {
  // The address may have a password in it.
  for (const char* name : {token_variable, old_token_variable, url_variable, old_url_variable})
    environment.unset(name);
  return environment;
}

os::Environment location_variables(const os::Environment& environment, const config::Settings& settings) {
  os::Environment kept;
  Strings paths = file_variables(settings);
  paths.insert(paths.end(),
               {token_file_variable, device_file_variable, channels_variable, "AWS_CONFIG_FILE"});
  std::ranges::move(split(cloud_file_variables, " "), std::back_inserter(paths));
  for (const std::string& name : paths) {
    if (const Path path = environment.get(name); !path.empty())
      kept.set(name, std::filesystem::absolute(path));
  }
  for (const char* name : {channel_name_variable, url_variable, old_url_variable, "AWS_PROFILE", "AWS_REGION",
                           "AWS_ROLE_ARN", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION",
                           "AZURE_OPENAI_ENDPOINT", "AZURE_TENANT_ID", "AZURE_CLIENT_ID"}) {
    const std::string value = environment.get(name);
    if (!value.empty() && value.find_first_of("@?#|%") == npos) kept.set(name, value);
  }
  return kept;
}

}  // namespace zero::credential
