#include "credential/inventory.hpp"

#include "base/dotenv.hpp"
#include "config/keys.hpp"
#include "credential/gateway_token.hpp"
#include "credential/provider_key.hpp"

namespace zero::credential {
namespace {

Resolution read_named_keys(const config::Settings& settings, const os::Environment& environment) {
  return walk(named_table(key_variables(settings), environment),
              host_readers(environment, Commands::assumed));
}

/// All that is in credentials.env is a secret, whether or not its name looks like one's.
void register_stored(const Resolution& keys, mask::Masker& masker) {
  for (const Candidate& candidate : keys.candidates) {
    if (candidate.source.kind != CredentialSource::Kind::env_file) continue;
    for (const dotenv::Assignment& stored : dotenv::parse(candidate.text)) masker.add_secret(stored.value);
  }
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

Resolution read_all(const config::Settings& settings, const os::Environment& environment, Commands commands) {
  Resolution all = walk(token_table(settings, environment), host_readers(environment, commands));
  for (Candidate& candidate : read_named_keys(settings, environment).candidates)
    all.candidates.push_back(std::move(candidate));
  return all;
}

void register_all(const config::Settings& settings, const os::Environment& environment, mask::Masker& masker,
                  const config::Warn& warn) {
  walk(token_table(settings, environment), host_readers(environment, Commands::assumed)).register_in(masker);
  const Resolution keys = read_named_keys(settings, environment);
  keys.register_in(masker);
  register_stored(keys, masker);
  for (const config::Setting& setting : settings.all()) register_setting(setting, masker);
  keys.name_skipped(warn);
}

std::string find_secret(const std::string& name, os::Environment environment) {
  environment.unset(name + file_suffix);  // beside any name but a key's, that may well be an ordinary file
  return named_value(environment, name);
}

std::vector<Path> secret_paths(const config::Settings& settings, const os::Environment& environment) {
  Table table = token_table(settings, environment);
  for (CredentialSource& source : named_table(key_variables(settings), environment))
    table.push_back(std::move(source));
  std::vector<Path> paths;
  for (const CredentialSource& source : table) {
    if (source.is_file() && !source.where.empty()) paths.emplace_back(source.where);
  }
  for (const config::Setting& setting : settings.all()) {
    if (setting.layer == config::Layer::system && config::find_key(setting.section, setting.key)->secret)
      paths.emplace_back(setting.source);
  }
  if (const Path directory = environment.get(systemd_directory_variable); !directory.empty())
    paths.push_back(directory);
  for (const std::string& name : split(cloud_file_variables, " ")) {
    if (!environment.get(name).empty()) paths.emplace_back(environment.get(name));
  }
  return paths;
}

}  // namespace zero::credential
