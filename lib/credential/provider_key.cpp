#include "credential/provider_key.hpp"

#include "config/load.hpp"
#include "credential/cloud.hpp"
#include "credential/provider_login.hpp"

namespace zero::credential {
namespace {

/// Adds the sources that are looked up by the names of the key's variables.
void add_named_sources(Table& table, const Strings& names, const os::Environment& environment,
                       const Path& stored) {
  using enum CredentialSource::Kind;
  for (const std::string& name : names) table.push_back({variable, name, name});
  for (const std::string& name : names) {
    const std::string pointer = name + file_suffix;
    table.push_back({key_file, pointer, environment.get(pointer), {name}, CredentialSource::Need::filled});
  }
  if (const Path directory = environment.get(systemd_directory_variable); !directory.empty()) {
    for (const std::string& name : names) {
      table.push_back({key_file,
                       concat("$", systemd_directory_variable, "/", name),
                       directory / name,
                       {name},
                       CredentialSource::Need::readable});
    }
  }
  if (!names.empty()) table.push_back({env_file, stored, stored, names});
}

Table sources_of(const config::Provider& provider, const os::Environment& environment, const Path& stored) {
  Table table;
  for (const config::KeySource& source : provider.key_sources) {
    if (!source.value.empty()) table.push_back({CredentialSource::Kind::setting, source.name, source.value});
  }
  add_named_sources(table, variables_of(provider), environment, stored);
  table.push_back({CredentialSource::Kind::command, concat("providers.", provider.name, ".apiKeyCommand"),
                   provider.key_command, variables_of(provider), CredentialSource::Need::filled});
  table.push_back(login_source(provider, environment));
  if (provider.uses_cloud_identity && !provider.address_is_projects)
    std::ranges::move(cloud_sources(provider, environment), std::back_inserter(table));
  return table;
}

}  // namespace

std::optional<ProviderKey> key_from(const Candidate* candidate) {
  if (!candidate) return std::nullopt;
  const CredentialSource& source = candidate->source;
  ProviderKey key = candidate->issued.value_or(
      ProviderKey{.value = candidate->value,
                  .kind = source.issue ? ProviderKey::Kind::bearer : ProviderKey::Kind::api_key,
                  .is_renewable = source.kind == CredentialSource::Kind::command});
  key.source = source.label;
  return key;
}

Table key_table(const config::Provider& provider, const os::Environment& environment) {
  return sources_of(provider, environment, stored_keys_file(environment));
}

Table named_table(const Strings& variables, const os::Environment& environment) {
  Table table;
  add_named_sources(table, variables, environment, stored_keys_file(environment));
  return table;
}

Strings variables_of(const config::Provider& provider) {
  Strings names;
  for (const config::KeySource& source : provider.key_sources) {
    if (source.value.empty()) names.push_back(source.name);
  }
  return names;
}

std::string named_value(const os::Environment& environment, const std::string& name) {
  const Resolution finding =
      walk(named_table({name}, environment), host_readers(environment, Commands::assumed));
  return finding.winner() ? finding.winner()->value : "";
}

Path stored_keys_file(const os::Environment& environment) {
  return config::user_file(environment, "credentials.env");
}

std::optional<ProviderKey> find_key(const config::Provider& provider, const os::Environment& environment) {
  return KeyFinder(environment).find(provider);
}

KeyFinder::KeyFinder(const os::Environment& environment)
    : readers_(host_readers(environment, Commands::assumed)), stored_(stored_keys_file(environment)) {}

std::optional<ProviderKey> KeyFinder::find(const config::Provider& provider) {
  const auto read_once = [this](const Path& path) {
    if (!files_.contains(path)) files_.emplace(path, readers_.read_file(path));
    return files_.at(path);
  };
  const os::Environment& environment = readers_.environment;
  return key_from(walk(sources_of(provider, environment, stored_), {environment, read_once}).decisive());
}

std::optional<ProviderKey> fetch_key(const config::Provider& provider, const os::Environment& environment,
                                     mask::Masker& masker, const std::string& refused_key) {
  Readers readers = host_readers(environment, Commands::run);
  readers.refused_key = refused_key;
  const Resolution finding = walk(key_table(provider, environment), readers);
  const Candidate* winner = finding.winner();
  if (winner && (winner->issued || winner->source.kind == CredentialSource::Kind::command))
    Resolution{{*winner}}.register_in(masker);
  return key_from(winner);
}

std::optional<ProviderKey> search_key(const os::Environment& environment) {
  const Table table = named_table({search_key_variable}, environment);
  return key_from(walk(table, host_readers(environment, Commands::assumed)).winner());
}

}  // namespace zero::credential
