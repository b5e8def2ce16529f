#include "base/encoding.hpp"
#include "mask/masker.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

std::string masked(std::string_view text) {
  return mask::Masker().mask(text);
}

std::string filler(size_t size, std::string_view cycle = "a1B2c3") {
  std::string text;
  while (text.size() < size) text += cycle;
  return text.substr(0, size);
}

std::string edge(std::string_view which, std::string_view label = "RSA PRIVATE KEY") {
  return concat("-----", which, " ", label, "-----");
}

TEST_CASE("well-known key formats are masked", "[mask]") {
  const std::string key = GENERATE(
      "sk-" + filler(48), "sk-proj-" + filler(120, "aB3_x-9"), "sk-ant-api03-" + filler(40, "a"),
      "AIza" + filler(35), "ghp_" + filler(36), "github_pat_" + filler(82), "AKIA" + filler(16, "A2"),
      "xoxb-1234-" + filler(24), "sk_live_" + filler(24), "hf_" + filler(34), "glpat-" + filler(20),
      concat("eyJ", filler(20), ".eyJ", filler(30), ".", filler(43)));
  for (const char* before : {"", "key=", "-", "\\n", "%3D", "\\u003d", "\x1b[1;31m", "é"}) {
    CHECK(masked(concat(before, key, ", next")) == concat(before, "[REDACTED], next"));
  }
}

TEST_CASE("authorization values and passwords in URLs are masked", "[mask]") {
  const auto [form, secret] = GENERATE(table<std::string, std::string>({
      {"Authorization: Bearer <>\r\n", "opaque-value-of-words"},
      {"curl -H 'authorization: Basic <>'", to_base64("user:pass")},
      {R"({"Authorization":"token <>"})", "abcd1234"},
      {R"({\"Proxy-Authorization\": \"<>\"})", filler(24)},
      {"Authorization: Custom <>.", filler(24)},
      {"x-api-key: <>", filler(24)},
      {"sent Bearer <> today", filler(24)},
      {"postgres://app:<>@db:5432/main", "hunter2"},
      {"Authorization: token <>", filler(40, "9fceb02d")},
      {"x-api-key: <>", filler(40, "9fceb02d")},
      {"Bearer <>", filler(40, "9fceb02d")},
      {R"(set("Authorization", "<>"))", filler(24)},
      {R"({"apiAuthorization": "<>"})", filler(24)},
      {"mysql://root:<>@db.internal", "sesame"},
      {"GW=https://gw.test:8443/relay|<>\n", filler(24)},
      {"see https://gw.test%7C<>.", filler(24)},
      {"?to=https%3A%2F%2Fgw.test%7c<>&a=1", filler(24)},
      {"redis://:<>@cache", "p@ss%2Fword"},
      {R"("https:\/\/app:<>@host")", "hunter2"},
  }));
  CHECK(masked(replace_all(form, "<>", secret)) == replace_all(form, "<>", "[REDACTED]"));
}

TEST_CASE("prose and source code pass unchanged", "[mask]") {
  const std::string text =
      GENERATE("the api_key: foo setting", "apiKey value spans", "task-list", "bearer of news", "PORT=3000",
               "NODE_ENV=production", "password = read_password()", "risk-0123456789abcdef0123456789",
               "sk-learn-is-not-the-name-of-version-2", "Authorization: Bearer $TOKEN",
               "Authorization: Bearer <token>", "Authorization: Bearer YOUR_API_TOKEN",
               "Authorization: required for administrators", "authorization = base64.b64encode(login)",
               R"(headers["Authorization"] = "Bearer " + access_token)",
               "https://user:password@host https://u:${PASS}@host https://u:$PASS@host",
               "http://host:8080/a@b", "ssh://git@host:22/repo", "ASIA and AKIA", "[REDACTED] [RED");
  CHECK(masked(text) == text);
}

TEST_CASE("examples, names, tags and hashes are not taken for secrets", "[mask]") {
  const std::string text = GENERATE(
      "http://u:p@host", "https://abc:123@example.com", "http://jane:p%40ssword@host",
      "amqp://guest:guest@mq", "http://me:p4ssw0rd@example.com", "http://me:my_password@a.test",
      "ftp://joe:sesame@localhost:21", "docker://alpine:3.19-slim@sha256:<>",
      "image: registry.test/authorization:main-<>", "image: authorization:v1.2-20240101",
      "fix authorization: <>", "Authorization: <>", "drop the api-key: <>", "authorization: reverts <>",
      "remove bearer <>", "authorization, <>", "Authorization: make_v4_sig2a_header(request)",
      "authorization = buildOAuth2Ec2AuthorizationHeader", "Authorization: Bearer currentAccessTokenValue",
      R"({"Authorization": "", "x509v3Ec2p256Authorization": 1})",
      R"({"Authorization":["a1b2c3Ec2Authorization":)",
      R"({"lastAuthorization": "2024-01-01T10:20:30Z", "idAuthorization": "123e4567-e89b-12d3-a456-426614174000"})",
      "hf_downloadModelSnapshotFromTheHubV2", "sk-xxxxxxxxxxxxxxxxxxxxxxxx",
      "<https://a.test/b|the-release-notes-2024>",
      "https://fonts.test/css?family=Lato|Roboto100300400700Mono",
      "//u:REDACTED_BY_ZERO@db https://gw|REDACTED_BY_ZERO");
  const std::string with_hash = replace_all(text, "<>", "9fceb02d0ae598e95dc970b74767f19372d61af8");
  CHECK(masked(with_hash) == with_hash);
}

TEST_CASE("a private key is masked whole, however its lines are set", "[mask]") {
  const std::string line_break =
      GENERATE("\n", "\r\n", "\\n", " ", "\n    ", "\n+", "\\n\"\n  \"", "\n12:00:01 app[7]: ");
  const Strings lines{edge("BEGIN"), filler(64), concat("/AKIA", filler(16, "A2"), "+", filler(42)),
                      "ab==", edge("END")};
  CHECK(masked(concat("before ", join(lines, line_break), " after")) == "before [REDACTED] after");
}

TEST_CASE("a private key with headers, or with no end, is masked as far as it goes", "[mask]") {
  const std::string headers =
      concat("\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,", filler(32, "A1"), "\n\n");
  CHECK(masked(concat(edge("BEGIN"), headers, filler(64), "\n", edge("END"), "\n")) == "[REDACTED]\n");
  CHECK(masked(concat(edge("BEGIN"), "\nMIIabc\n", edge("END"))) == "[REDACTED]");
  CHECK(masked(concat(edge("BEGIN"), "\n", filler(64), "\n", filler(10))) == "[REDACTED]");
  CHECK(masked(concat(edge("BEGIN"), "\n", filler(64), "\nthe next line\n")) ==
        "[REDACTED]\nthe next line\n");
}

TEST_CASE("certificates, and code that mentions a key's first line, pass unchanged", "[mask]") {
  const std::string text =
      GENERATE(concat(edge("BEGIN", "CERTIFICATE"), "\n", filler(64), "\n", edge("END", "CERTIFICATE")),
               concat("if line == '", edge("BEGIN"), "':\n  return True\n", filler(900, "more code\n")),
               concat("FIRST = \"", edge("BEGIN"), "\"\nLAST = \"", edge("END"), "\"\n"),
               concat(edge("BEGIN"), "\n...\n", edge("END")));
  CHECK(masked(text) == text);
}

}  // namespace
}  // namespace zero::test
