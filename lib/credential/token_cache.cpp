#include "credential/token_cache.hpp"

#include <sys/utsname.h>

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/json.hpp"
#include "config/directories.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"

namespace zero::credential {
namespace {

constexpr int cache_format = 1;

constexpr std::pair<const char*, std::string ProviderKey::*> cached_texts[]{
    {"secret", &ProviderKey::value},
    {"accessKeyID", &ProviderKey::aws_key_id},
    {"sessionToken", &ProviderKey::aws_session_token},
    {"project", &ProviderKey::project},
    {"quotaProject", &ProviderKey::quota_project},
};

/// A file that is missing, damaged or of another version gives a key that is due.
ProviderKey read_cached(const Path& file) {
  const Json stored = json::parse_or_null(os::read_or_empty(file));
  ProviderKey key{.expiry = os::parse_rfc3339(json::text(stored, "expiresAt")),
                  .renewal = os::parse_rfc3339(json::text(stored, "renewAt")),
                  .is_renewable = true};
  if (json::count(stored, "version") != cache_format || !key.expiry || !key.renewal) return {};
  for (const auto& [name, field] : cached_texts) key.*field = json::text(stored, name);
  key.kind = key.aws_key_id.empty() ? ProviderKey::Kind::bearer : ProviderKey::Kind::aws;
  return key;
}

void write_cached(const Path& file, const ProviderKey& key) {
  Json stored{{"version", cache_format},
              {"expiresAt", os::rfc3339(*key.expiry)},
              {"renewAt", os::rfc3339(*key.renewal)}};
  for (const auto& [name, field] : cached_texts) stored[name] = key.*field;
  os::write_private_file(file, json::dump(stored));
}

ProviderKey fetch_anew(const FetchKey& fetch) {
  ProviderKey key = fetch();
  if (key.value.empty()) throw Error(Exit::setup, "its answer holds none");
  key.is_renewable = true;
  if (key.expiry) key.renewal = renewal_time(os::now(), *key.expiry);
  return key;
}

/// Nothing where there is no home to write to, which is a supported way to run.
std::optional<os::Lock> lock_of(const Path& file) {
  try {
    return file.empty() ? std::nullopt : std::optional(os::Lock::take(concat(file, ".lock")));
  } catch (const SystemError&) {
    return std::nullopt;
  }
}

ProviderKey cached_or_fetched(const Path& file, const std::string& refused, const FetchKey& fetch) {
  ProviderKey cached = read_cached(file);
  if (!cached.is_due() && cached.value != refused) return cached;
  const std::optional<os::Lock> lock = lock_of(file);
  cached = read_cached(file);
  if (!cached.is_due() && cached.value != refused) return cached;  // another run has renewed it
  try {
    ProviderKey key = fetch_anew(fetch);
    if (lock && key.expiry) write_cached(file, key);
    return key;
  } catch (const Error&) {
    if (cached.value.empty() || cached.value == refused || *cached.expiry <= os::now()) throw;
    return cached;  // the reason for renewing early is to outlast such a failure
  }
}

}  // namespace

CredentialSource cached_issuer(const std::string& label, const std::string& identity,
                               const os::Environment& environment, FetchKey fetch) {
  // Hosts that share a home have different identities in their cloud.
  utsname host{};
  uname(&host);
  const Path data = config::Directories(environment).data;
  const std::string name = sha256_hex(concat(&host.nodename[0], "\n", label, "\n", identity)).substr(0, 32);
  CredentialSource source = absent_issuer(label);
  source.issue = [file = data.empty() ? Path() : data / "providers/tokens" / name, fetch = std::move(fetch)](
                     const std::string& refused) { return cached_or_fetched(file, refused, fetch); };
  return source;
}

CredentialSource absent_issuer(const std::string& label) {
  return {.kind = CredentialSource::Kind::issuer,
          .label = label,
          .where = label,
          .need = CredentialSource::Need::filled};
}

os::Time renewal_time(os::Time issued, os::Time expiry) {
  return expiry - std::min<os::Time::duration>(5min, (expiry - issued) / 2);
}

}  // namespace zero::credential
