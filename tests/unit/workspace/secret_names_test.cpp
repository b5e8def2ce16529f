#include "workspace/secret_names.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

void check_files(std::string_view paths, bool are_candidates) {
  for (const std::string& path : split(paths, " ")) {
    std::string upper = path;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    for (const std::string& spelling : {path, upper, "deep/down/" + path}) {
      CAPTURE(spelling);
      CHECK(workspace::is_candidate_path(spelling) == are_candidates);
    }
  }
}

TEST_CASE("a name makes a candidate in any case and at any depth", "[secret_names]") {
  check_files(
      ".env .env.local .env.example prod.env .envrc a.key a.pem a.p12 id_rsa id_ed25519 .netrc .pgpass "
      ".my.cnf .vault-token .git-credentials .npmrc .pypirc credentials service-account.json hosts.yml "
      ".docker/config.json",
      true);
}

TEST_CASE("all in a directory of credentials is a candidate", "[secret_names]") {
  check_files(".ssh/a .aws/a/b .gnupg/a .kube/a .azure/a .config/gcloud/a .config/gh/a", true);
}

TEST_CASE("another normal form hides no secret name", "[secret_names]") {
  check_files(
      "．ｅｎｖ a.\u212Aey id_r\u017Fa .\u00DFh/a .con\uFB01g/gh/a .e\u200Bnv caf\u00E9.env cafe\u0301.env "
      "\xFF.env",
      true);
}

TEST_CASE("names that only resemble secrets are ordinary", "[secret_names]") {
  check_files(
      "config.json .config/gcloud-migration-plan.md gh/a id_rsa.pub env environment.py monkey .dockerignore "
      ".docker/Dockerfile .env/bin/python credentials/a.go",
      false);
}

}  // namespace
}  // namespace zero::test
