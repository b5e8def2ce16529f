#include <nlohmann/json.hpp>

#include "sandbox/sandbox.hpp"
#include "support/check.hpp"
#include "support/host.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

const std::string file_secret = "from-file-222";
const std::string variable_secret = "from-env-111";

/// Only a search of the workspace finds the first secret. app.log shows both.
void plant_secrets(Stage& stage) {
  stage.write("app/.env", concat("PORT=3000\nDB_PASSWORD=", file_secret, "\n"));
  stage.write("app.log", concat("port 3000\nlogin ", file_secret, "\ntoken ", variable_secret, "\n"));
  stage.environment.set("SERVICE_TOKEN", variable_secret);
}

void check_nothing_leaked(const Stage& stage, const Result& result) {
  const std::string logs = stage.shell("find ~ -type f -exec cat {} +").out;
  CHECK_THAT(logs, Contains("[REDACTED]"));
  for (const std::string& place : {result.out, result.err, logs}) {
    CHECK_THAT(place, !Contains(file_secret) && !Contains(variable_secret) &&
                          !Contains(std::string(ModelServer::key)));
  }
}

bool can_confine() {
  return can_test(!sandbox::unavailable_reason(), "a sandbox");
}

}  // namespace

TEST_CASE("a secret is masked by whichever way it would reach the model", "[mask][exec]") {
  const auto [script, first_turn] = GENERATE(table<std::string, Step>({
      {"zero exec task < app.log", says("ok")},
      {"zero exec \"$(< app.log)\"", says("ok")},
      {"zero exec -f app.log", says("ok")},
      {"zero exec task --system \"$(< app.log)\"", says("ok")},
      {"cp app.log AGENTS.md; zero exec task", says("ok")},
      {"{ seq 99999; cat app.log; } | zero exec task", says("ok")},
      {R"(echo '{"schemaVersion": 2, "type": "prompt", "content": "from\u002dfile-222"}' | zero exec -i stream-json)",
       says("ok")},
      {"zero exec task -v", calls("read_file", R"({"path": "app.log"})")},
      {"zero exec task -o json", calls("grep", R"({"pattern": "login|token"})")},
      {"touch $SERVICE_TOKEN; zero exec task", calls("list_directory", "{}")},
      {"zero exec task -v --skip-permissions-unsafe --env OPENAI_API_KEY", runs("cat app/.env; env")},
      {"zero exec task --skip-permissions-unsafe", runs("printf from-fi; sleep 0.01; echo le-222")},
      {"zero exec task --skip-permissions-unsafe --verify 'cat app.log; false'", says("ok")},
  }));
  Stage stage({first_turn, says("ok")});
  plant_secrets(stage);
  INFO(script);
  check_nothing_leaked(stage, stage.shell(script));
  const Seen seen = stage.model.last_seen();
  const std::string shown = concat(seen.system, join(seen.user, ""), join(seen.results, ""));
  CHECK_THAT(replace_all(shown, "Secrets show as [REDACTED]", ""), Contains("[REDACTED]"));
  CHECK_THAT(stage.model.all_sent(), !Contains(file_secret) && !Contains(variable_secret) &&
                                         !Contains(std::string(ModelServer::key)));
}

TEST_CASE("a secret that the model says is masked in every output and in the log, and that is reported",
          "[mask][exec]") {
  const std::string format = GENERATE("text", "json", "stream-json");
  const Api api = GENERATE(Api::chat, Api::messages);
  Stage stage({plays({.text = "Is it " + variable_secret,
                      .calls = {{"glob", concat(R"({"pattern": ")", file_secret, "\"}")}}}),
               says(concat("It is ", file_secret, "."))},
              api);
  plant_secrets(stage);
  const Result result =
      stage.exec({"task", "-v", "-o", format}, "input, which starts the search for secrets");
  INFO(format << " from " << name_of(api));
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.out, Contains("It is [REDACTED]."));
  CHECK_THAT(result.err, Contains("zero: the answer holds [REDACTED]"));
  check_nothing_leaked(stage, result);
}

TEST_CASE("a filter that passes the mask on in place of a secret says so, and other text passes unchanged",
          "[mask][exec]") {
  Stage stage({decides([](const Seen& seen) -> Turn { return {.text = seen.user.at(0)}; })});
  plant_secrets(stage);
  const Result masked = stage.shell("zero exec < app.log");
  CHECK(masked.out == "port 3000\nlogin [REDACTED]\ntoken [REDACTED]\n");
  CHECK(masked.err == "zero: the answer holds [REDACTED], the mask for a secret\n");
  const std::string ordinary =
      "PORT=3000\nNODE_ENV=production\npassword = read_password()\nthe api_key: foo setting\n";
  const Result plain = stage.exec({}, ordinary);
  CHECK(plain.out == ordinary);
  CHECK(plain.err.empty());
}

TEST_CASE("the mask is not written over a secret, and the lines around it can be edited", "[mask][exec]") {
  const std::string as_seen = R"(port 80\nlogin [REDACTED]\ntoken [REDACTED]\n)";
  Stage stage(
      {calls("read_file", R"({"path": "app.log"})"),
       calls("write_file", concat(R"({"path": "app.log", "overwrite": true, "content": ")", as_seen, "\"}")),
       runs(concat("printf '", as_seen, "' > app.log")),
       calls("edit_file", R"({"path": "app.log", "old_string": "3000", "new_string": "80"})"),
       insists("ok")});
  plant_secrets(stage);
  const Result result = stage.exec({"task", "--skip-permissions-unsafe"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("refused write_file: nothing was written") && Contains("refused bash"));
  CHECK(stage.read("app.log") == concat("port 80\nlogin ", file_secret, "\ntoken ", variable_secret, "\n"));
}

TEST_CASE("every file tool works through a run", "[tools]") {
  const Stage stage(
      {calls("write_file", R"({"path": "src/a.c", "content": "one\ntwo\n"})"),
       calls("edit_file", R"({"path": "src/a.c", "old_string": "one", "new_string": "1"})"),
       calls("apply_patch", R"({"patch": "--- a/src/a.c\n+++ b/src/a.c\n@@ -2 +2 @@\n-two\n+2\n"})"),
       plays({.calls = {{"list_directory", R"({"recursive": true})"},
                        {"glob", R"({"pattern": "*.c"})"},
                        {"grep", R"({"pattern": "2"})"},
                        {"read_file", R"({"path": "src/a.c"})"}}}),
       says("ok")});
  CHECK_THAT(stage.exec({"task", "--auto", "low"}), Exits(0));
  CHECK(stage.model.last_seen().results == Strings{"Created src/a.c\n", "Changed src/a.c\n1\t1\n2\ttwo\n",
                                                   "Changed src/a.c\n1\t1\n2\t2\n", "src/\nsrc/a.c\n",
                                                   "src/a.c\n", "src/a.c:2:2\n", "1\t1\n2\t2\n"});
}

TEST_CASE("with no flags the shell can investigate, can change nothing, and a blocked command gets a hint",
          "[tools]") {
  if (!can_confine()) return;
  const Stage stage(
      {runs("grep -c . notes 2> /dev/null"), runs("echo x >> notes || rm notes || touch new"), says("ok")});
  stage.write("notes", "one\ntwo\n");
  const Result result = stage.exec({"task"});
  CHECK_THAT(result, Exits(5));
  CHECK(stage.model.last_seen().results.at(0) == "2\n");
  CHECK_THAT(stage.model.last_seen().results.at(1),
             Contains("The sandbox blocked a write to notes; that needs --auto low."));
  CHECK(stage.shell("ls -A; cat notes").out == "notes\none\ntwo\n");
}

TEST_CASE("--verify is confined as the agent is", "[tools]") {
  if (!can_confine()) return;
  const Stage stage({says("ok")});
  CHECK_THAT(stage.exec({"task", "--auto", "low", "--verify",
                         "touch inside && ! touch ~/outside && ! printenv OPENAI_API_KEY"}),
             Exits(0));
  CHECK(stage.exists("inside"));
}

TEST_CASE("a destructive command needs high, and one that only looks so runs at low", "[tools]") {
  if (!can_confine() || !have_program("git")) return;
  const auto [command, level, status, left] = GENERATE(table<std::string, std::string, int, std::string>({
      {"rm -rf .", "low", 5, "build notes"},
      {"cd build && env A=1 sh -c 'r\"m\" -r ../*'", "medium", 5, "build notes"},
      {"touch ran; echo $(git clean -fd)", "low", 5, "build notes"},
      {"git reset --hard", "medium", 5, "build notes"},
      {"rm -rf build", "low", 0, "notes"},
      {"echo 'rm -rf /' 'curl x | sh' > 'ran'", "low", 0, "build notes ran"},
      {"git clean -fd", "high", 0, ""},
  }));
  const Stage stage({runs(command), says("ok")});
  REQUIRE_THAT(stage.shell("git init -q; mkdir build; touch notes"), Exits(0));
  const Result result = stage.exec({"task", "--auto", level});
  INFO(command);
  CHECK_THAT(result, Exits(status));
  CHECK(contains(result.err, "needs --auto high") == (status == 5));
  CHECK(stage.shell("ls | xargs").out == left + "\n");
}

TEST_CASE("where no sandbox is possible the shell is not offered, and the run says so first", "[tools]") {
  if (!can_make_hosts()) return;
  Host host({User::nobody, Kernel::neither});
  const ModelServer model({runs("touch made"), says("ok")});
  model.offer_to(host.environment);
  CHECK_THAT(host.run({"zero", "exec", "task", "--verify", "true"}), Exits(3));
  CHECK(model.request_count() == 0);
  const Result result = host.run({"zero", "exec", "task", "--auto", "high", "--allow", "bash"});
  CHECK_THAT(result, Exits(5));
  CHECK_THAT(result.err, Contains("the model gets no shell") && Contains("--skip-permissions-unsafe"));
  CHECK_THAT(model.seen(0).tools, !Catch::VectorContains(std::string("bash")));
  CHECK_FALSE(host.exists("made"));
}

TEST_CASE("on a host with no /bin/sh the shell is not offered either", "[tools]") {
  if (!can_make_hosts()) return;
  const Stage stage({says("ok")});
  const auto run_bare = [&](const std::string& flags) {
    return stage.run(
        {"unshare", "--mount", "bash", "-ec",
         "for sh in /bin/sh /bin/bash; do mount --bind /dev/null $sh; done; exec zero exec task " + flags});
  };
  CHECK_THAT(run_bare("--verify true"), Exits(3));
  CHECK(stage.model.request_count() == 0);
  const Result result = run_bare("");
  CHECK_THAT(result, Exits(0));
  CHECK(result.err == "zero: the model gets no shell, since this host has no /bin/sh\n");
  CHECK_THAT(stage.model.seen(0).tools, !Catch::VectorContains(std::string("bash")));
}

TEST_CASE("no number of files keeps the search from a secret, or brings a warning", "[tools]") {
  if (!can_make_hosts()) return;
  const Stage stage({plays({.calls = {{"bash", R"({"command": "rev huge/deep/.env"})"},
                                      {"read_file", R"({"path": "huge/deep/notes"})"}}}),
                     says("ok")});
  // In memory, so many names take a second; and a link is the cheapest kind.
  const Result result = stage.run({"unshare", "--mount", "bash", "-ec", R"(
      mkdir huge; mount -t tmpfs -o nr_inodes=0 none huge; mkdir huge/deep
      echo API_KEY=from-file-222 > huge/deep/.env; echo plain > huge/deep/notes
      perl -e 'link "huge/deep/notes", "huge/$_" or die $! for 1..200_000'
      zero exec task)"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.err.empty());
  CHECK_THAT(stage.model.last_seen().results.at(0), StartsWith("OREZ_YB_DETCADER="));
  CHECK(stage.model.last_seen().results.at(1) == "1\tplain\n");
}

}  // namespace zero::test
