#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "os/wait.hpp"
#include "support/check.hpp"
#include "support/gateway_server.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

Json report_on(const Scratch& host, const std::string& name) {
  return json::parse(host.zero({"credential", "check", name, "--json"}).out)["credentials"][0];
}

Json winner_in(const Json& report) {
  for (const Json& source : report["sources"]) {
    if (source["state"] == "wins") return source;
  }
  return Json::object();
}

std::string print_of(std::string_view value) {
  return "sha256:" + sha256_hex(value).substr(0, 8);
}

/// Puts a value in one source.
using Planting = std::function<void(const std::string& value)>;

Planting in_variable(Scratch& host, const std::string& name) {
  return [&host, name](const std::string& value) { host.environment.set(name, value); };
}

Planting in_file(Scratch& host, const Path& file, const std::string& prefix, const std::string& variable = "",
                 const Path& named = {}) {
  return [=, &host](const std::string& value) {
    host.write(file, prefix + value + "\n");
    if (!variable.empty()) host.environment.set(variable, named.empty() ? file : named);
  };
}

TEST_CASE("each source of the token wins over those after it, in the bridge and in the check",
          "[credential]") {
  Outpost host;
  std::filesystem::remove(host.token_file);
  host.environment.set("REMOTE_TASK_URL", host.gateway.url());
  host.environment.set("REMOTE_TASK_CHANNEL_DIR", "mine");
  const std::vector<Planting> last_first{
      in_file(host, host.root / "token", "", "REMOTE_TASK_TOKEN_FILE"),
      [&](const std::string& value) {
        host.configure(concat(R"({"gateway": {"tokenCommand": "echo >>runs; echo )", value, "\"}}"));
      },
      in_file(host, host.root / "cc/channels/mine/.env", "AG2_REMOTE_TOKEN=", "CLAUDE_CONFIG_DIR",
              host.root / "cc"),
      in_file(host, host.token_file, "REMOTE_TASK_TOKEN="),
      in_file(host, host.root / "device", "REMOTE_TASK_TOKEN=", "AG2_DEVICE_ENV"),
      in_variable(host, "AG2_REMOTE_TOKEN"),
      in_variable(host, "REMOTE_TASK_TOKEN")};
  CHECK_THAT(host.zero({"credential", "check", "gateway"}), Exits(1));
  CHECK_THAT(host.zero({"gateway", "run"}), Exits(3));
  for (size_t i = 0; i < last_first.size(); ++i) {
    INFO(i);
    const std::string value = concat("made-up-token-", i, "-ab12");
    last_first[i](value);
    host.write("runs", "");
    const Json report = report_on(host, "gateway");
    CHECK(winner_in(report)["fingerprint"] == print_of(value));
    CHECK_THAT(json::dump(report), !Contains("made-up"));
    host.gateway.accept_only(value);
    host.start({"--no-exec"});
    host.await_log("Z connected to", i + 1);
    CHECK(host.read("runs") == (i == 1 ? "\n\n" : ""));
  }
  CHECK(occurrences(host.log(), "AG2_REMOTE_TOKEN is an old name") == 1);
  CHECK(occurrences(host.zero({"credential", "check", "gateway"}).out, "shadowed") == 4);
}

TEST_CASE("each source of the gateway's address wins over those after it", "[credential]") {
  Outpost host;
  const auto asked = [&] {
    host.zero({"credential", "check", "gateway", "--live"});
    return replace_all(host.gateway.requests().back().target, "/v1/agents", "");
  };
  const std::string url = host.gateway.url();
  host.write(host.token_file, "REMOTE_TASK_TOKEN=made-up-bare-1\n");
  host.write("token", concat("REMOTE_TASK_URL=", url, "/of-a-loser\nmade-up-bare-2"));
  host.environment.set("REMOTE_TASK_TOKEN_FILE", host.work / "token");
  CHECK_THAT(host.zero({"gateway", "run"}).err, Contains("names no gateway"));
  host.write(host.token_file, concat("REMOTE_TASK_URL=", url, "/file//\nREMOTE_TASK_TOKEN=a%7Cb|c"));
  CHECK(asked() == "/relay/file");
  CHECK(host.gateway.requests().back().header("authorization") == "Bearer a%7Cb|c");
  host.write(host.token_file, concat("REMOTE_TASK_URL=", url, "/file\nREMOTE_TASK_TOKEN=HTTP", url.substr(4),
                                     "/token%7ca%2Fb"));
  CHECK(asked() == "/relay/token");
  CHECK(host.gateway.requests().back().header("authorization") == "Bearer a%2Fb");
  host.environment.set("AG2_REMOTE_URL", url + "/old");
  CHECK(asked() == "/relay/old");
  host.environment.set("REMOTE_TASK_URL", url + "/new");
  CHECK(asked() == "/relay/new");
}

TEST_CASE("each source of a provider's key wins over those after it", "[credential]") {
  Stage host({says("hi")});
  host.environment =
      os::Environment({{"HOME", host.home}, {"PATH", concat(host.root, "/bin:", system_path)}});
  std::string entry = concat(R"({"name": "own", "model": "m", "apiKeyEnv": "OWN_KEY", "baseURL": ")",
                             host.model.http().url(), "/v1\"");
  const auto in_config = [&](const std::string& opening) {
    return [&, opening](const std::string& value) {
      host.configure(concat(R"({"providers": [)", entry += concat(", ", opening, value, '"'), "}]}"));
    };
  };
  const std::vector<std::pair<Planting, std::string>> last_first{
      {in_config(R"("apiKeyCommand": "printf '%s\\nlogin: me\\n' )"), "found found"},
      {in_file(host, host.home / ".config/zero/credentials.env", "OWN_KEY="), "found found"},
      {in_file(host, host.root / "creds/OWN_KEY", "", "CREDENTIALS_DIRECTORY", host.root / "creds"),
       "another another"},
      {in_file(host, host.root / "key", "", "OWN_KEY_FILE"), "another found"},
      {in_variable(host, "OWN_KEY"), "another another"},
      {in_config(R"("apiKey": ")"), "found found"}};
  std::string all_so_far;
  for (size_t i = 0; i < last_first.size(); ++i) {
    INFO(i);
    const std::string value = concat("made-up-key-", i, "-cd34");
    last_first[i].first(value);
    all_so_far = concat(i == 1 ? "" : all_so_far, value, " ");  // a command that is not reached is not run
    REQUIRE_THAT(host.exec({"-n", all_so_far}), Exits(0));
    CHECK(host.model.http().requests().back().header("authorization") == "Bearer " + value);
    CHECK_THAT(host.model.all_sent(), !Contains("made-up"));
    const Json report = report_on(host, "OWN_KEY");
    CHECK(winner_in(report)["fingerprint"] == print_of(value));
    CHECK(concat(json::text(report, "cron"), " ", json::text(report, "systemd")) == last_first[i].second);
  }
}

TEST_CASE("every candidate that was read is a secret, in every rendering, and a plain address is not",
          "[credential]") {
  Outpost host;
  host.write(host.token_file,
             "export REMOTE_TASK_TOKEN=displaced-1-aa\nAG2_REMOTE_TOKEN = 'old-alias-2-bb'\n"
             "REMOTE_TASK_TOKEN=https://gateway.invalid/relay|half/way-3-cc\nREMOTE_TASK_URL=https://"
             "gateway.invalid/relay\n");
  host.write(host.root / "cc/channels/ag2space/.env", "REMOTE_TASK_TOKEN=loser-4-dd");
  host.environment.set("CLAUDE_CONFIG_DIR", host.root / "cc");
  const Strings renderings{"displaced-1-aa",
                           "old-alias-2-bb",
                           "loser-4-dd",
                           "https://gateway.invalid/relay|half/way-3-cc",
                           "half/way-3-cc",
                           "HALF/Way-3-CC",
                           "half%2Fway-3-cc",
                           "half%252Fway-3-cc",
                           R"(half\/way-3-cc)",
                           R"(half\u002fway-3-cc)",
                           R"(half/way\x2d3\055cc)"};
  REQUIRE_THAT(host.exec({"-n", concat("https://gateway.invalid/relay '", join(renderings, "' '"), "'")}),
               Exits(0));
  CHECK(host.model.seen(0).user[0] ==
        "https://gateway.invalid/relay " + join(Strings(renderings.size(), "'[REDACTED]'"), " "));
}

TEST_CASE("a .env or a config as people save it gives the same as a clean one, unquoted once",
          "[credential]") {
  Scratch host;
  host.environment.set("REMOTE_TASK_URL", "https://gateway.invalid");
  const auto found = [&](const char* name) {
    return json::text(winner_in(report_on(host, name)), "fingerprint");
  };
  const std::pair<const char*, const char*> rows[]{{"@=v-1\n", "v-1"},
                                                   {"\xEF\xBB\xBF@=v-1\r\n", "v-1"},
                                                   {"# note\r\n\r\nexport @=v-1", "v-1"},
                                                   {"  @ = \"v-1\" # c", "v-1"},
                                                   {"@='v-1'\r\nOTHER=x", "v-1"},
                                                   {"@=old\n@=v-1\t# c\n", "v-1"},
                                                   {"@=\"'v-1'\"", "'v-1'"},
                                                   {"@=v#1", "v#1"}};
  for (const auto& [text, value] : rows) {
    INFO(text);
    host.write(host.home / ".config/zero/gateway.env", replace_all(text, "@", "REMOTE_TASK_TOKEN"));
    host.write(host.home / ".config/zero/credentials.env", replace_all(text, "@", "GROQ_API_KEY"));
    CHECK(found("gateway") == print_of(value));
    CHECK(found("groq") == print_of(value));
  }
  std::filesystem::remove(host.home / ".config/zero/gateway.env");
  host.write(host.home / ".config/zero/config.json",
             "\xEF\xBB\xBF{\r\n  // mine\r\n  \"gateway\" : {\"tokenCommand\": \"echo v-2\"} /* c */\r\n}");
  CHECK(found("gateway") == print_of("v-2"));
  host.environment.set("REMOTE_TASK_TOKEN", " \"'v-3'\"\r");
  CHECK(found("gateway") == print_of("'v-3'"));
}

TEST_CASE("a file that is refused is fatal if the user named it, and else is named and skipped",
          "[credential]") {
  const std::string maker =
      GENERATE("mkfifo \"$f\"", "mkdir \"$f\"", "ln -s /dev/zero \"$f\"",
               "head -c 1048577 /dev/zero | tr '\\0' a >\"$f\"", "printf 'REMOTE_TASK_TOKEN=\\377' >\"$f\"");
  INFO(maker);
  Outpost host;
  const Path keys = host.home / ".config/zero/credentials.env";
  std::filesystem::remove(host.token_file);
  REQUIRE_THAT(host.shell(concat("for f in ", host.token_file, " ", keys, "; do ", maker, "; done")),
               Exits(0));
  host.environment.set("REMOTE_TASK_TOKEN", host.gateway.token());
  const Result skipped = host.zero({"credential", "check", "gateway"});
  CHECK_THAT(skipped, Exits(0));
  CHECK_THAT(skipped.out, Contains("refused") && Contains(host.token_file));
  CHECK_THAT(host.exec({"-n", "hi"}).err, Contains(concat("skipping a credential file: ", keys)));
  host.start({"--no-exec"});
  host.await_log("Z connected to");
  CHECK_THAT(host.log(), Contains(concat("skipping a credential file: ", host.token_file)));
  host.stop(SIGTERM);

  const size_t requests = host.gateway.requests().size();
  for (const std::string variable : {"AG2_DEVICE_ENV", "REMOTE_TASK_TOKEN_FILE", "OPENAI_API_KEY_FILE"}) {
    host.environment.set(variable, host.token_file);
    const Result fatal =
        variable.starts_with("OPENAI") ? host.exec({"-n", "hi"}) : host.zero({"gateway", "run"});
    CHECK_THAT(fatal, Exits(3));
    CHECK_THAT(fatal.err, Contains("refused " + variable));
    CHECK_THAT(host.zero({"credential", "check"}), Exits(1));
    host.environment.unset(variable);
  }
  CHECK(host.gateway.requests().size() <= requests + 1);  // its last poll may have been on its way
  CHECK(host.model.request_count() == 1);
}

TEST_CASE("set stores a value for cron to find, and rm removes it, and both keep the other lines",
          "[credential]") {
  Scratch host;
  const Path file = host.home / ".config/zero/credentials.env";
  CHECK_THAT(host.zero({"credential"}), Exits(1));
  host.write(file, host.read(source_directory() / "tests/samples/credentials-1/credentials.env"));
  CHECK(winner_in(report_on(host, "anthropic"))["fingerprint"] == print_of("made-up-sample-key"));
  const std::string others = host.read(file);
  for (const std::string value : {"plain-1", R"(it's "a" $b `c` \n #d)", "base64=="}) {
    REQUIRE_THAT(host.zero({"credential", "set", "groq"}, "\xEF\xBB\xBF" + value + "\r\n"), Exits(0));
    const Json report = report_on(host, "GROQ_API_KEY");
    CHECK(winner_in(report)["fingerprint"] == print_of(value));
    CHECK(winner_in(report)["mode"] == "0600");
    CHECK(report["cron"] == "found");
    CHECK(host.shell(concat(". ", file, "; printf %s \"$GROQ_API_KEY\"")).out == value);
  }
  host.environment.set("GROQ_API_KEY", "made-up-other-9");
  CHECK_THAT(host.zero({"credential", "set", "groq"}, "plain-2").err, Contains("GROQ_API_KEY wins over it"));
  CHECK_THAT(host.zero({"credential", "rm", "groq"}), Exits(0));
  CHECK_THAT(host.zero({"credential", "rm", "groq"}), Exits(2));
  CHECK(report_on(host, "groq")["cron"] == "missing");

  const std::pair<Strings, std::string> mistakes[]{
      {{"groq", "hunter2-x"}, "v"}, {{"GROQ_API_KEY=hunter2-x"}, "v"}, {{"hunter2-x"}, "v"}, {{"groq"}, "\n"},
      {{"groq"}, "hunter2-x\nb"},   {{"groq"}, "hunter2-x\x1b"}};
  for (auto [words, input] : mistakes) {
    words.insert(words.begin(), {"credential", "set"});
    const Result result = host.zero(words, input);
    CHECK_THAT(result, Exits(2));
    CHECK_THAT(result.err, !Contains("hunter2"));
  }
  CHECK(host.read(file) == others);
}

TEST_CASE("at a terminal, set doesn't show what is typed", "[credential]") {
  const Scratch host;
  const os::Fd terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  REQUIRE(unlockpt(terminal.get()) == 0);
  const os::Fd kept_open(open(ptsname(terminal.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  Background asking(
      host.command({"sh", "-c", concat("exec zero credential set groq <", ptsname(terminal.get()))}));
  asking.await_error("(not shown): ");
  os::write_all(terminal.get(), "typed-key-1\n", "the terminal");
  REQUIRE_THAT(asking.await_end(), Exits(0));
  std::array<char, 100> echoed{};
  CHECK(os::read_some(terminal.get(), echoed, "the terminal") == "\r\n");
  CHECK(winner_in(report_on(host, "groq"))["fingerprint"] == print_of("typed-key-1"));
}

TEST_CASE("--live tells accepted, refused and unreachable apart, and spends and leases nothing",
          "[credential]") {
  const auto [status, of_key, of_token] =
      GENERATE(table<int, std::string, std::string>({{200, "accepted", "accepted"},
                                                     {401, "refused", "refused"},
                                                     {403, "refused", "unknown"},
                                                     {404, "unknown", "unknown"},
                                                     {503, "unreachable", "unreachable"},
                                                     {0, "unreachable", "unreachable"}}));
  INFO(status);
  const Step answer = [status = status](const HttpRequest& request, HttpConnection& connection) {
    status == 0
        ? connection.hang_up()
        : connection.respond(status, json::dump({{"error", "hearsay " + request.header("authorization")}}));
  };
  Outpost host({answer});
  host.gateway.intercept([&](const HttpRequest& request, HttpConnection& connection) {
    return answer(request, connection), true;
  });
  CHECK_THAT(host.zero({"credential", "check"}), Exits(0));
  for (const auto& [name, verdict] : {std::pair("openai", of_key), std::pair("gateway", of_token)}) {
    const Result result = host.zero({"credential", "check", name, "--live", "--json"});
    CHECK_THAT(result, Exits(verdict == "accepted" ? 0 : verdict == "refused" ? 1 : 75));
    CHECK(json::parse(result.out)["credentials"][0]["live"] == verdict);
    CHECK_THAT(result.out + result.err, !Contains("hearsay") && !Contains("made-up"));
  }
  for (const auto& [requests, target] : {std::pair(host.model.http().requests(), "GET /v1/models"),
                                         std::pair(host.gateway.requests(), "GET /relay/v1/agents")}) {
    REQUIRE(requests.size() == 1);
    CHECK(concat(requests[0].method, " ", requests[0].target) == target);
  }
}

}  // namespace
}  // namespace zero::test
