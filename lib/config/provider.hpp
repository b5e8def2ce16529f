#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "config/catalog.hpp"
#include "config/settings.hpp"
#include "net/url.hpp"

namespace zero::config {

/// A place where a provider's key may be. Only `credential` looks there.
struct KeySource {
  std::string name;   ///< a variable, or the path of a setting
  std::string value;  ///< the setting's value; empty for a variable
};

/// A provider's settings, with the gaps filled from the catalog.
struct Provider {
  std::string name;
  std::string description;
  std::string catalog_id;  ///< set while it talks to that provider's own address
  std::string based_on;    ///< the same id, at any address
  WireFormat format = WireFormat::chat;
  net::Url base_url;
  std::string model;
  int64_t context_window = 0;
  bool parse_think_tags = true;
  Strings omit_fields;

  std::vector<KeySource> key_sources;  ///< the first that has a value wins
  std::string key_command;             ///< prints the key, if none of them has
  bool needs_key = false;
  std::string auth_header;                 ///< empty for the format's own
  std::optional<std::string> auth_scheme;  ///< the word before the key
  TextMap headers;

  Cloud cloud = Cloud::none;
  std::string region;
  std::string project;
  /// A host's cloud identity is used, and its metadata service asked, only for a cloud that the user chose.
  bool uses_cloud_identity = false;

  bool configured = false;           ///< a file or the command mentions it
  bool only_when_named = false;      ///< never chosen by default
  bool address_is_projects = false;  ///< a project's file says where prompts go
  /// Its key variable is in use for one of the user's own addresses, so only the user may send that key here.
  bool key_is_for_another_server = false;

  /// What to do if it has no key: "set OPENAI_API_KEY".
  std::string key_advice() const;
};

/// The configured providers and then the rest of the catalog: the order in which they are chosen.
std::vector<Provider> providers(const Settings& settings);

/// Throws an Error with `exit` if there is none. `source` is the flag, variable or file that gave the name.
const Provider& find_provider(const std::vector<Provider>& all, const std::string& name, Exit exit,
                              std::string_view source);

/// The catalog's row for a providerKind, or null if there is no such kind.
const CatalogProvider* vendor_of_kind(std::string_view kind);
/// The catalog row that an entry is based on; null for a server that the catalog doesn't know.
const CatalogProvider* catalog_row_of(const Settings& settings, const std::string& name);

}  // namespace zero::config
