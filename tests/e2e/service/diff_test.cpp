#include "e2e/service/managed_host.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

/// What an install shows of the lines that a unit would lose.
Strings lost_lines(const ManagedHost& host, const std::string& unit) {
  host.write(host.units / "zero-gateway.service", unit);
  const Result result = host.install({"--dry-run"});
  REQUIRE_THAT(result, Exits(1));
  Strings lost;
  for (const std::string& line : split(result.out, "\n")) {
    if (line.starts_with("- ")) lost.push_back(line.substr(2));
  }
  return lost;
}

/// Each of `cases` is followed by a line that must still be shown.
void check_shown_as(const ManagedHost& host, const Strings& cases, const std::string& shown) {
  const Strings lost = lost_lines(host, join(cases, "\nNice=1\n") + "\nNice=1\n");
  auto next = lost.begin();
  for (const std::string& text : cases) {
    INFO(text);
    const auto end = std::find(next, lost.end(), "Nice=1");
    REQUIRE(end != lost.end());
    CHECK(Strings(next, end) == Strings(split(text, "\n").size(), shown.empty() ? text : shown));
    next = end + 1;
  }
}

TEST_CASE("a line that sets an environment is withheld, however it is spelled or continued", "[service]") {
  Strings cases{"Environment=A=v",
                "EnvironmentFile=-/etc/x",
                "PassEnvironment=A",
                "UnsetEnvironment=A=v",
                "LoadCredential=a:/b",
                "SetCredentialEncrypted=a:v",
                "  eNVIRONMENT \t= A=v",
                R"(\x45nvironment=A=v)",
                R"(Environ\155ent\x3dA=v)",
                "#Environment=A=v",
                "Environment=A=v \\\n  B=v \\\n# a comment\n; another\n\n  C=v",
                "Environment=A=v \\\r\n B=v",
                "Environment=\"A=v\nw\""};
  for (const std::string& ending :
       Strings{"\u2028", "\u2029", "\xC2\x85", "\r", "\v", "\f", std::string(1, '\0')}) {
    cases.push_back(concat("Environment=A=v", ending, "tail"));
    cases.push_back(concat("Description=x", ending, "Environment=A=v"));
  }
  check_shown_as(ManagedHost(), cases, "Environment=<withheld>");
}

TEST_CASE("a line with a credential's name in a name position is withheld, and others are shown",
          "[service]") {
  const ManagedHost host;
  Strings cases{"ExecStart=env -i TOKEN=v x",
                "ExecStart=sh -c 'export TOKEN=v'",
                "x --token v",
                "x --access-key=v",
                "args: [--token,v]",
                "x -H X-Api-Key: v",
                "Authorization: Bearer v",
                R"({"auth.token":"v"})",
                R"({"pa/ss":"v"})",
                R"({"pa ss" : "v"})",
                R"(x --"pa ss" v)",
                R"(x "--pa ss" v)",
                "DB_PASSCODE=v",
                "DB_PW = v",
                "x --gh-pat v",
                "githubPat=v",
                R"(x --to\x6ben v)",
                R"(x "{\"pa/ss\":\"v\"}")",
                "x?access%5Ftoken=v",
                "x --token \\\n v",
                "x --to\\\nken v",
                "token:\n  v",
                "x a\u2028--token v"};
  for (const char* stem : {"pass", "pwd", "secret", "token", "key", "auth", "cred", "bearer", "jwt",
                           "session", "cookie", "priv", "sig", "otp"})
    cases.push_back(concat("my", stem, "x=v"));
  check_shown_as(host, cases, "<withheld>");
  check_shown_as(host,
                 {"Description=The token service", "ExecStart=/opt/auth-service/run --path /x", "PATTERN=v",
                  "Documentation=" + host.gateway.url()},
                 "");
}

TEST_CASE("a secret that nobody knows is withheld by its shape, and plain lines are shown", "[service]") {
  const ManagedHost host;
  check_shown_as(host,
                 {"ExecStart=x https://relay.test|v",
                  "ExecStart=x https://relay.test%7Cv",
                  "A=https://relay.test/?q=v",
                  "A=https://relay.test/#v",
                  "A=https://v@relay.test",
                  "A=https://me:v@relay.test",
                  "A=https://relay.test/hook/retiredvalue",
                  "ExecStart=curl -u me:v",
                  "ExecStart=curl -sume:1",
                  "pa ss: v",
                  "ExecStart=x -t v",
                  "ExecStart=x -tv",
                  "TKN=v",
                  "APP_DSN=v",
                  "ExecStart=env CERT=v x",
                  "ExecStart=x -z Zq7xV0kw93jh",
                  "ExecStart=x oldopaqueword",
                  "ExecStart=x --with=h0rse",
                  "NOTE=QUJDREVGRwoo==",
                  "NOTE=/q7Xv0kw93jhAb/c",
                  "Description=was 5f3a9c1e-77b2",
                  "# the old token: v",
                  "# the password is horse",
                  "ExecStart=x \\\n  Zq7xV0kw93jh"},
                 "<withheld>");
  check_shown_as(
      host,
      {"[Timer]", "# Started by hand, see the handbook.", "After=network.target postgresql.service",
       "ExecStart=/usr/bin/python3 /opt/relay/main.py --verbose --port 8080",
       "ExecStart=", "WorkingDirectory=%h/agent", "Restart=on-failure", "MemoryMax=512M", "RestartSec=5s"},
      "");
}

TEST_CASE("a value on a withheld line is withheld wherever it recurs, unless it is short or a path",
          "[service]") {
  const ManagedHost host;
  const Strings recurring{"NOTE=first-value",       "NOTE=alpha omega", R"(NOTE=gamma\sdelta)",
                          "NOTE=x/THIRD%2Dvalue/y", "NOTE=a,b;c(d)e",   "NOTE=after-a-break"};
  const Strings plain{"RestartSec=1", "WorkingDirectory=/srv/agent/files", "ExecStart=/usr/bin/true",
                      "NOTE=1234567"};
  const std::string sources =
      "ExecStart=/usr/bin/env --token first-value --auth=1 --key=1234567 /srv/agent/files\n"
      R"(Environment=A=alpha\somega "B=gamma delta" C='third-value' D=a,b;c(d)e)"
      "\nx --token \\\n# comment\n after-a-break\u2028x\n";
  Strings expected(recurring.size(), "<withheld>");
  expected.insert(expected.end(), plain.begin(), plain.end());
  Strings lost = lost_lines(host, concat(join(recurring, "\n"), "\n", join(plain, "\n"), "\n", sources));
  lost.resize(expected.size());
  CHECK(lost == expected);
}

TEST_CASE("a known secret is withheld from a diff in any rendering, and a refused file withholds it all",
          "[service]") {
  ManagedHost host;
  host.write(host.token_file, "REMOTE_TASK_TOKEN=short\nREMOTE_TASK_TOKEN=\n");
  host.configure(R"({"gateway": {"tokenCommand": "echo vault/value-17"}})");
  check_shown_as(host,
                 {"A=short", "A=vault/value-17", "A=VAULT/Value-17", "A=vault%2Fvalue-17",
                  "A=vault%252fvalue-17", R"(A=vault\/value-17)", R"(A=vault\u002fvalue-17)",
                  R"(A=vault/value\x2d17)", R"(A=vault/value\05517)", R"(A="vault/val"'ue-17')"},
                 "<withheld>");
  host.write(host.token_file, "\xFF");
  CHECK(lost_lines(host, "Description=anything\n").empty());
  CHECK_THAT(host.install({"--dry-run"}).out, Contains("are withheld, since a credential could not be read"));
}

}  // namespace
}  // namespace zero::test
