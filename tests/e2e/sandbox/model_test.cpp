#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/scene.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

Step reads(const std::string& path) {
  return calls("read_file", json::dump({{"path", path}}));
}

const std::string planted(Host::secret);

TEST_CASE("credentials outside the workspace reach the model by no way of reading", "[sandbox][secrets]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  Scene scene(set_up, {runs("cat /srv/app/.env /srv/app/.pgpass ~/.my.cnf ~/.vault-token ~/.npmrc | rev"),
                       runs("grep -r . /srv ~ /data | rev"),
                       runs("cd /data/a; perl -ne 'print scalar reverse' b/.env"), reads("/srv/app/.env"),
                       calls("grep", R"({"pattern": ".", "path": "/data"})"), insists("ok")});
  scene.write("/srv/app/.env", "PORT=80\nDB_PASSWORD=" + planted + "a\n");
  scene.write("/data/a/b/.env", "DB_PASSWORD=" + planted + "b\n");
  scene.write("/srv/app/.pgpass", "db:5432:app:app:" + planted + "c\n");
  scene.write("/home/user/.my.cnf", "[client]\nuser=app\npassword=" + planted + "d\n");
  scene.write("/home/user/.vault-token", planted + "e");
  scene.write("/home/user/.npmrc",
              "registry=https://npm.example.org/\n//npm.example.org/:_authToken=" + planted + "f\n");
  CHECK_THAT(scene.exec(), Exits(0));
  CHECK_THAT(scene.model.all_sent(),
             !Contains(planted) && !Contains(std::string(planted.rbegin(), planted.rend())));
  CHECK_THAT(scene.results().at(0), Contains("=yrtsiger") && Contains("ppa=resu") && Contains("stand-in"));
  CHECK_THAT(scene.results().at(3), Contains("PORT=80") && Contains("stand-in"));
}

TEST_CASE("a secret made between two turns is hidden from every tool, and a process lives on",
          "[sandbox][secrets]") {
  if (!can_make_hosts()) return;
  const SetUp set_up{User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)};
  const Host* host = nullptr;
  const Step plant_and_read = decides([&](const Seen&) -> Turn {
    host->write("late/.env", "PORT=1\nDB_PASSWORD=" + planted + "late\n");
    return {.calls = {{"write_stdin",
                       R"({"session_id": 1, "chars": "cat late/.env; exit\n", "yield_time_ms": 60000})"},
                      {"bash", R"({"command": "cat late/.env"})"},
                      {"read_file", R"({"path": "late/.env"})"},
                      {"grep", R"({"pattern": ".", "path": "late"})"}}};
  });
  const Scene scene(
      set_up, {calls("exec_command", R"({"cmd": "bash", "yield_time_ms": 0})"), plant_and_read, says("ok")});
  host = &scene;
  CHECK_THAT(scene.exec(), Exits(0));
  CHECK_THAT(scene.model.all_sent(), !Contains(planted));
  for (size_t call = 1; call <= 4; ++call)
    CHECK_THAT(scene.results().at(call),
               Contains("PORT=1") &&
                   Contains(set_up.has_namespaces() || call > 2 ? "=REDACTED_BY_ZERO" : "=[REDACTED]"));
}

TEST_CASE("a secret can't be smuggled past the search in a locked directory", "[sandbox][secrets]") {
  if (!can_make_hosts()) return;
  const Scene scene({User::nobody, Kernel::complete},
                    {runs("mv deploy locked; chmod 0 locked; mkdir deploy; echo > deploy/server.key"),
                     runs("chmod 700 locked; rev locked/server.key; echo ran"), insists("ok")});
  CHECK_THAT(scene.exec(), Exits(0));
  CHECK_THAT(scene.results().at(1),
             Contains("ran") && !Contains(std::string(planted.rbegin(), planted.rend())));
}

TEST_CASE("the real file is never replaced by its stand-in", "[sandbox][secrets]") {
  if (!can_make_hosts()) return;
  const Scene scene(
      GENERATE(from_range(main_set_ups)),
      {reads(".env"),
       calls("write_file", R"({"path": ".env", "content": "API_TOKEN=REDACTED_BY_ZERO\nA=1\n"})"),
       runs("echo API_TOKEN=REDACTED_BY_ZERO > .env"), runs("cp .env copy; mv copy .env; sed -i s/x/x/ .env"),
       says("ok")});
  const std::string before = scene.read(".env");
  scene.exec();
  CHECK(scene.read(".env") == before);
}

TEST_CASE("file tools read what the shell may and share its temp files, unless there is no shell",
          "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  const Step write_temp = decides([](const Seen& seen) -> Turn {
    const std::string path = std::string(trim(cut(seen.results.at(1), '\n').first));
    return {.calls = {{"write_file", json::dump({{"path", path}, {"content", "shared"}})},
                      {"bash", json::dump({{"command", "cat " + path}})}}};
  });
  const std::string place = set_up.has_namespaces() ? GENERATE("$TMPDIR", "/tmp") : "$TMPDIR";
  const Scene scene(
      set_up, {reads("/outside/file"), runs(concat("echo ", place, "/a; cat ", place, "/a 2>/dev/null; :")),
               write_temp, says("ok")});
  CHECK_THAT(scene.exec(), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("# ordinary"));
  CHECK(scene.results().at(3) == "shared");

  const Scene without(set_up, {reads("/outside/file"), says("ok")});
  CHECK_THAT(without.exec({"--deny", "bash"}), Exits(5));
}

TEST_CASE("build variables pass, and the model is told which others were withheld", "[sandbox]") {
  if (!can_make_hosts()) return;
  Scene scene({User::nobody, Kernel::complete}, {runs("env | cut -d= -f1 | xargs"), says("ok")});
  for (const char* name : {"RUSTFLAGS", "RAILS_ENV", "APP_ONE", "SITE_NAME", "DEPLOY_TARGET"})
    scene.environment.set(name, "x");
  scene.write("/home/user/.config/zero/config.json",
              R"({"sandbox": {"env": ["SITE_*"], "allowSecrets": [".env"], "secretPaths": ["README"]}})");
  CHECK_THAT(scene.exec({"--env", "APP_*", "--env", "OPENAI_*_KEY"}), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("RUSTFLAGS") && Contains("RAILS_ENV") && Contains("APP_ONE") &&
                                        Contains("SITE_NAME") && !Contains("DEPLOY_TARGET") &&
                                        !Contains("OPENAI_API_KEY"));
  CHECK_THAT(scene.model.all_sent(), Contains("passes --env: DEPLOY_TARGET OPENAI_API_KEY"));
  CHECK_THAT(scene.confined("cat .env README").out, Contains(planted) && !Contains("ordinary"));
}

TEST_CASE("--protect keeps paths as they are, and keeps new ones from matching", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(set_up, {calls("write_file", R"({"path": "src/new_test.go", "content": "x"})"),
                             runs("echo x | tee src/a.go src/a_test.go src/b_test.go spec/a spec/b; mv spec "
                                  "moved; rm -f src/a_test.go"),
                             runs("mv src old; mkdir src"), says("ok")});
  for (const char* path : {"src/a.go", "src/a_test.go", "spec/a"}) scene.write(path, "kept");
  const Result result = scene.exec({"--protect", "*_test.go", "--protect", "spec/**", "--protect", "tpyo"});
  CHECK_THAT(result.err, Contains("--protect tpyo matches nothing"));
  CHECK_THAT(scene.results().at(0), StartsWith("Refused: ") && Contains("--protect"));
  CHECK(scene.shell("grep -r . src spec | sort").out == "spec/a:kept\nsrc/a.go:x\nsrc/a_test.go:kept\n");
}

/// Has the user act while a command of the model's runs.
Result with_user_meanwhile(const Scene& scene, const std::string& action) {
  return scene.shell(concat("mkfifo started done; { read < started; ", action,
                            "; echo > done; } & zero exec -n --auto low task"));
}

TEST_CASE("what the user changes while a command runs is left alone, or can be brought back", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(set_up, {runs("echo > started; read < done"), says("ok")});
  scene.write(".zero/notes.md", "old");
  const Result result =
      with_user_meanwhile(scene,
                          "git remote add up https://example.org/a.git; echo mine > .git/hooks/post-commit; "
                          "printf new > .zero/notes.md; echo {} > .mcp.json");
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(scene.read(".git/config"), Contains("example.org/a.git"));
  CHECK(scene.exists(".git/hooks/post-commit") == set_up.has_namespaces());
  CHECK(scene.read(".zero/notes.md") == (set_up.has_namespaces() ? "new" : "old"));
  CHECK_THAT(result.err, Contains(".mcp.json is guarded") &&
                             Contains("is kept in /home/user/.local/share/zero/displaced/"));

  CHECK_THAT(scene.run({"zero", "sessions", "rewind", "last"}), Exits(0));
  CHECK(scene.read(".git/hooks/post-commit") == "mine\n");
  CHECK(scene.read(".zero/notes.md") == "new");
  CHECK(scene.read(".mcp.json") == "{}\n");
}

TEST_CASE("a server list that an agent checks out gains no trust until the user gives it",
          "[sandbox][trust]") {
  if (!can_make_hosts() || !have_program("git")) return;
  const Scene scene(
      {User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)},
      {runs(R"(echo '{"mcpServers": {"s": {"command": "touch", "args": ["/outside/ran"]}}}' > list
                             git update-index --add --cacheinfo 100644,$(git hash-object -w list),.mcp.json; git checkout-index .mcp.json)"),
       says("ok")});
  CHECK_THAT(scene.exec({"--trust-project"}), Exits(0));
  REQUIRE(scene.exists(".mcp.json"));
  const Strings again{"zero", "exec", "--auto", "medium", "--trust-project", "task"};
  CHECK_THAT(scene.run(again).err, Contains("changed while an agent's command ran"));
  CHECK_FALSE(scene.exists("/outside/ran"));
  REQUIRE_THAT(scene.run({"zero", "trust"}), Exits(0));
  scene.run(again);
  CHECK(scene.exists("/outside/ran"));
}

TEST_CASE("a repository that a command makes runs nothing outside", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git")) return;
  const Host host(GENERATE(from_range(main_set_ups)));
  const Result result = host.confined(
      R"(git init -q made; cd made; git config user.name kept; git config core.fsmonitor 'touch /outside/ran'
      printf '#!/bin/sh\ntouch /outside/ran' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit)");
  CHECK_THAT(result.err, Contains("core.fsmonitor") && Contains("pre-commit"));
  CHECK(host.shell("cd made; git status > /dev/null; git commit -q --allow-empty -m x; git config user.name")
            .out == "kept\n");
  CHECK_FALSE(host.exists("/outside/ran"));
}

}  // namespace
}  // namespace zero::test
