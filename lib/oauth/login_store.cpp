#include "oauth/login_store.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/version.hpp"
#include "config/load.hpp"
#include "net/form.hpp"
#include "net/url.hpp"
#include "os/atomic_file.hpp"

namespace zero::oauth {
namespace {

constexpr int login_format = 1;

constexpr std::pair<const char*, std::string Login::*> login_texts[]{
    {"url", &Login::url},
    {"resource", &Login::resource},
    {"issuer", &Login::issuer},
    {"tokenEndpoint", &Login::token_endpoint},
    {"clientID", &Login::client_id},
    {"clientSecret", &Login::client_secret},
    {"clientAuthentication", &Login::client_authentication},
    {"accessToken", &Login::access_token},
    {"refreshToken", &Login::refresh_token},
};

}  // namespace

LoginStore::LoginStore(const Path& data, std::string_view kind, const std::string& server_name) {
  if (!data.empty()) file_ = data / kind / "logins" / concat(net::percent_encode(server_name), ".json");
}

os::Lock LoginStore::lock() const {
  if (file_.empty()) throw Error(Exit::setup, "there is nowhere to keep a login; set HOME");
  return os::Lock::take(concat(file_, ".lock"));
}

std::optional<Login> LoginStore::read(const std::string& url) const {
  // cron and su can leave HOME pointing at a directory that this user may not enter.
  std::error_code unreachable;
  if (!std::filesystem::exists(file_, unreachable)) return std::nullopt;
  const Json stored = config::read_json_file(file_);
  refuse_if_newer(file_.native(), json::count(stored, "version"), login_format);
  if (json::text(stored, "url") != net::Url::parse(url).shown()) return std::nullopt;
  Login login{.scopes = split(json::text(stored, "scope"), " "),
              .wanted_scopes = split(json::text(stored, "wantedScope"), " "),
              .expiry = os::parse_rfc3339(json::text(stored, "expiresAt")),
              .issued = os::parse_rfc3339(json::text(stored, "issuedAt"))};
  for (const auto& [key, field] : login_texts) login.*field = json::text(stored, key);
  return login;
}

void LoginStore::write(const Login& login) const {
  Json stored{{"version", login_format},
              {"scope", join(login.scopes, " ")},
              {"wantedScope", join(login.wanted_scopes, " ")}};
  if (login.issued) stored["issuedAt"] = os::rfc3339(*login.issued);
  if (login.expiry) stored["expiresAt"] = os::rfc3339(*login.expiry);
  for (const auto& [key, field] : login_texts) stored[key] = login.*field;
  os::write_private_file(file_, json::pretty(stored) + '\n');
}

bool LoginStore::remove() const {
  std::error_code error;
  if (!std::filesystem::exists(file_, error)) return false;
  const os::Lock held = lock();
  const bool removed = std::filesystem::remove(file_, error);
  if (error) throw SystemError(concat("cannot remove ", file_), error.value());
  return removed;
}

}  // namespace zero::oauth
