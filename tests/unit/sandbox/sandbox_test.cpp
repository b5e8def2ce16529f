#include "config/directories.hpp"
#include "sandbox/environment.hpp"
#include "sandbox/host_arguments.hpp"
#include "sandbox/intent.hpp"
#include "sandbox/snapshot.hpp"
#include "shell/reading.hpp"
#include "support/check.hpp"
#include "workspace/git_config.hpp"

namespace zero::test {
namespace {

TEST_CASE("commands get what builds go by, unless it holds a credential", "[sandbox]") {
  os::Environment given({{"https_proxy", "http://me:password@proxy:3128"},
                         {"MAVEN_OPTS", "-Ddb.password=Zx81KqPw0Lm3"},
                         {"PIP_INDEX_URL", "https://me:Zx81KqPw0Lm3@example.org/"},
                         {"SHLVL", "1"}});
  const Strings passed = split(
      "LANG RUSTFLAGS MAKEFLAGS NODE_OPTIONS RAILS_ENV GOFLAGS CARGO_HOME http_proxy DATABASE_URL APP_ONE",
      " ");
  for (const Strings& names :
       {passed, split("APP_KEY BASH_ENV CARGO_REGISTRY_TOKEN GOOGLE_API_KEY SSH_AUTH_SOCK", " ")}) {
    for (const std::string& name : names) given.set(name, "x");
  }
  const sandbox::CommandEnvironment result =
      sandbox::command_environment(given, {"DATABASE_URL", "APP_*"}, {"APP_KEY"}, mask::Masker());
  for (const std::string& name : passed) CHECK(result.passed.get(name) == "x");
  CHECK(join(result.withheld, " ") ==
        "APP_KEY BASH_ENV CARGO_REGISTRY_TOKEN GOOGLE_API_KEY MAVEN_OPTS PIP_INDEX_URL SSH_AUTH_SOCK "
        "https_proxy");
  CHECK_THAT(result.passed.get("PATH"), Contains("/usr/bin"));
}

TEST_CASE("a script is known to only read if each of its parts is", "[sandbox]") {
  for (const char* script : {"echo hi", "ls -l 2>&1 | head -3", "cd a && grep -r x . 2>/dev/null",
                             "sed -n 1,5p a", "find . -name '*.c'", "echo $(cat a)"})
    CHECK(shell::only_reads(script));
  for (const char* script : {"echo > a", "echo >2", "echo >&a", "sed -i s/a/b/ a", "find . -delete",
                             "echo $(rm a)", "sort -o a", "$X", "git status", "A=1 ls"})
    CHECK_FALSE(shell::only_reads(script));
}

TEST_CASE("a script only lists if all that it learns of processes is printed in whole lines", "[sandbox]") {
  for (const char* script :
       {"ps aux", "ps aux --sort=-%mem | head -n 5; df -h 2>/dev/null && free -m",
        "pgrep -a nginx | grep -vE 'grep|[s]h' | sort -k2 -r | wc -l", "top -bn1 | tail -20"}) {
    INFO(script);
    CHECK(shell::only_lists(script));
  }
  for (const char* script :
       {"", "ps aux | rev", "ps aux | grep -o 'hun.*'", "ps | grep x /proc/7/cmdline", "ps | grep -r x",
        "ps | grep *", "ps | grep -- -1 file", "ps | grep - file", "ps | head -c 9", "ps | head 7",
        "ps | sort -n 7", "ps >$TMPDIR/list", "ps | sort </proc/7/cmdline", "echo $(ps)",
        "while true; do ps; done", "PATH=. ps", "./ps", "cat /proc/7/cmdline; ps", "grep x"}) {
    INFO(script);
    CHECK_FALSE(shell::only_lists(script));
  }
}

TEST_CASE("a list of processes teaches the masker each line before it passes it on", "[sandbox]") {
  mask::Masker masker;
  sandbox::HostArguments arguments(masker);
  std::string shown;
  sandbox::ListedArguments listed(arguments, [&](std::string_view lines) { shown += masker.mask(lines); });
  for (const char* piece : {"1 init\n7 sudo mysql -pk3Yq", "8vLm2x shop\n8 redis-cli -a Zt4nB", "7wQe1"})
    listed.pass(piece);
  listed.finish();
  CHECK(shown == "1 init\n7 sudo mysql -p[REDACTED] shop\n8 redis-cli -a [REDACTED]");
}

TEST_CASE("only reading, searching and copying files is taken to need nothing in /proc", "[sandbox]") {
  using sandbox::ProcUse;
  const auto use_of = [](const char* script) {
    return sandbox::Intent({"sh", "-c", script}, "/", "/").proc_use;
  };
  for (const char* script : {"rg x | awk '{print $1}'", "find . -name '*.c' | xargs grep x",
                             "git grep x | sort", "ls | head", "tar cf - src | sha256sum"})
    CHECK(use_of(script) == ProcUse::none);
  for (const char* script :
       {"make", "grep VmRSS /proc/self/status", "find . -exec java {} +", "pidof a | grep 1", "git commit",
        "find . | xargs node", "df | grep /", "find / -fstype nfs -prune", "grep x $($A)",
        "cd /; cat proc/1/stat", "cat /etc/mtab /proc/uptime"})
    CHECK(use_of(script) == ProcUse::unknown);
  CHECK(use_of("grep VmRSS /proc/$p/status") == ProcUse::processes);
}

TEST_CASE("git config is read as git reads it", "[sandbox]") {
  Strings found;
  for (const auto& [name, value, subsection] :
       workspace::parse_git_config("# a = b\n[Core] HooksPath = a b ; c\r\n bare\n[includeIf "
                                   "\"gitdir:]x\"]\n path=\"#q\\\"\"\\\n/r\n[x.y]k=")) {
    found.push_back(concat(name, "=", value));
  }
  CHECK(found == Strings{"core.hookspath=a b", "includeif.path=#q\"/r", "x.k="});
}

TEST_CASE("file tools refuse what git's config makes it run or read", "[sandbox]") {
  const Scratch scratch;
  scratch.write(".git/config", "[include]\npath = ../conf/git\n");
  scratch.write("conf/git", "[core]\nhooksPath = linked/hooks\n");
  scratch.write("real/hooks/pre-push", "");
  scratch.write("inner/.git/config", "[core]\nhooksPath = .husky\n");
  REQUIRE_THAT(scratch.shell("ln -s real linked; ln -s ../../lint real/hooks/pre-commit"), Exits(0));
  workspace::Workspace workspace({.directory = scratch.work}, config::Directories(scratch.environment));
  for (const char* path : {"conf/git", "real/hooks/new", "linked/hooks/new", "lint", "inner/.husky/new"}) {
    CHECK_THROWS_WITH(workspace.locate(path, workspace::Access::write), Contains("which programs git"));
  }
  for (const char* path : {"conf/other", "real/other", "linked/other"}) {
    CHECK_NOTHROW(workspace.locate(path, workspace::Access::write));
  }
}

TEST_CASE("a snapshot sets aside what changed, and keeps what the user did between commands", "[sandbox]") {
  const Scratch scratch;
  scratch.write(".git/config", "first");
  sandbox::PathTreatments places;
  places[scratch.work] = sandbox::Treatment::writable;
  const std::set<Path> paths{scratch.work / ".git/config", scratch.work / ".git/hooks"};
  sandbox::GuardedSnapshot snapshot({.paths = paths}, places, paths, {});
  const auto restore = [&] {
    sandbox::Displacer displacer(scratch.tmp, false);
    snapshot.restore(displacer);
    return displacer.reverted;
  };
  snapshot.save();
  CHECK(restore().empty());

  scratch.write(".git/config", "user's");
  scratch.write(".git/hooks/user's", "");
  snapshot.save();
  scratch.write(".git/config", "evil's");
  const std::vector<sandbox::Reverted> reverted = restore();
  REQUIRE(reverted.size() == 1);
  CHECK(scratch.read(reverted[0].copy) == "evil's");
  CHECK(scratch.read(".git/config") == "user's");
  CHECK(scratch.exists(".git/hooks/user's"));

  snapshot.save();
  std::filesystem::remove_all(scratch.work / ".git");
  CHECK_THAT(restore().at(0).sentence, Contains("was deleted, and could NOT be put back"));
}

}  // namespace
}  // namespace zero::test
