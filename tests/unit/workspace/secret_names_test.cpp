#include "workspace/secret_names.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

using workspace::Secrecy;

void check_files(std::string_view paths, Secrecy expected) {
  for (const std::string& path : split(paths, " ")) {
    std::string upper = path;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    for (const std::string& spelling : {path, upper, "deep/down/" + path}) {
      CAPTURE(spelling);
      CHECK(workspace::secrecy_of_path(spelling, false) == expected);
    }
  }
}

TEST_CASE("secret files are known in any case and at any depth", "[secret_names]") {
  check_files(
      ".env .env.local .env.example.bak prod.env .envrc a.key a.p12 a.pfx id_rsa id_dsa id_ecdsa "
      "id_ed25519 .netrc .pgpass .git-credentials .npmrc .pypirc .htpasswd",
      Secrecy::secret);
  check_files("a.pem", Secrecy::unless_certificates);
}

TEST_CASE("files that often hold credentials are secret too", "[secret_names]") {
  check_files(
      "credentials credentials.json service-account.json service_account.json known_hosts "
      "authorized_keys hosts.yml hosts.json token.json access-token",
      Secrecy::secret);
}

TEST_CASE("all in a secret folder is secret", "[secret_names]") {
  check_files(
      ".ssh/a .aws/a/b .gnupg/a .docker/config.json .kube/a .azure/a .config/gcloud/a .config/gh/a "
      ".ssh/.env.example .ssh/a.pem",
      Secrecy::secret);
  CHECK(workspace::secrecy_of_path("a/.ssh", true) == Secrecy::secret);
}

TEST_CASE("another normal form hides no secret name", "[secret_names]") {
  check_files(
      "．ｅｎｖ a.\u212Aey id_r\u017Fa .\u00DFh/a .con\uFB01g/gh/a .e\u200Bnv caf\u00E9.env cafe\u0301.env "
      "\xFF.env",
      Secrecy::secret);
}

TEST_CASE("names that only resemble secrets are ordinary", "[secret_names]") {
  check_files(
      ".env.example .env.sample .env.template config.json .config/gcloud-migration-plan.md gh/a "
      "id_rsa.pub env environment.py monkey .dockerignore .env/bin/python credentials/a.go",
      Secrecy::ordinary);
  CHECK(workspace::secrecy_of_path(".env", true) == Secrecy::ordinary);
}

}  // namespace
}  // namespace zero::test
