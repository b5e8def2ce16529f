#pragma once

#include <map>
#include <optional>
#include <string>

#include "config/provider.hpp"
#include "credential/source.hpp"
#include "credential/variables.hpp"

namespace zero::credential {

/// Where a provider's key may be, in the order of precedence.
Table key_table(const config::Provider& provider, const os::Environment& environment);
/// The rows of such a table that go by the names of variables.
Table named_table(const Strings& variables, const os::Environment& environment);
/// The variables that stand for its key, the best first.
Strings variables_of(const config::Provider& provider);
/// What those rows give for one name. Empty if nothing.
std::string named_value(const os::Environment& environment, const std::string& name);
/// Where `zero credential set` keeps keys. Empty without a home.
Path stored_keys_file(const os::Environment& environment);

/// What the candidate that has won gives.
std::optional<ProviderKey> key_from(const Candidate* candidate);

/// Finds which source provides the key. It runs no command, asks no issuer and reports no refusal, so such
/// sources give an empty value.
std::optional<ProviderKey> find_key(const config::Provider& provider, const os::Environment& environment);

/// find_key for many providers, reading each file once.
class KeyFinder {
 public:
  explicit KeyFinder(const os::Environment& environment);
  std::optional<ProviderKey> find(const config::Provider& provider);

 private:
  Readers readers_;
  Path stored_;
  std::map<Path, std::optional<std::string>> files_;
};

/// The key of the provider that will be used, registered in `masker`. A fatal refusal is an Error.
std::optional<ProviderKey> fetch_key(const config::Provider& provider, const os::Environment& environment,
                                     mask::Masker& masker, const std::string& refused_key = "");

/// That of the endpoint for web_search.
std::optional<ProviderKey> search_key(const os::Environment& environment);

}  // namespace zero::credential
