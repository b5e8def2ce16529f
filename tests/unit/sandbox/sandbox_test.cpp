#include "config/folders.hpp"
#include "sandbox/environment.hpp"
#include "sandbox/hint.hpp"
#include "sandbox/snapshot.hpp"
#include "support/check.hpp"
#include "workspace/git_config.hpp"

namespace zero::test {
namespace {

using sandbox::hint_for;

TEST_CASE("a command's environment is built from the allow-list", "[sandbox]") {
  const os::Environment given({{"PATH", "/bin"},
                               {"LANG", "C"},
                               {"OPENAI_API_KEY", "key"},
                               {"SSH_AUTH_SOCK", "/run/agent"},
                               {"DATABASE_URL", "url"},
                               {"http_proxy", "http://proxy:3128"},
                               {"https_proxy", "http://me:password@proxy:3128"}});
  const os::Environment::Variables expected{
      {"PATH", "/bin"}, {"LANG", "C"}, {"DATABASE_URL", "url"}, {"http_proxy", "http://proxy:3128"}};
  CHECK(sandbox::allowed_environment(given, {"DATABASE_URL", "UNSET"}).all() == expected);
  CHECK_THAT(sandbox::allowed_environment({}, {}).get("PATH"), Contains("/usr/bin"));
}

TEST_CASE("a hint names the flag that would help, and only one that is lacking", "[sandbox]") {
  const std::string read_only = "touch: cannot touch 'x': Read-only file system";
  const std::string offline = "curl: (6) Could not resolve host: example.invalid";
  const std::string docker = "dial unix /var/run/docker.sock: socket: operation not permitted";
  CHECK_THAT(hint_for(read_only, Level::read, true), Contains("--auto low"));
  CHECK_THAT(hint_for(read_only, Level::low, true), Contains("--add-dir") && !Contains("--auto"));
  CHECK_THAT(hint_for(offline, Level::low, true), Contains("--auto medium"));
  CHECK_THAT(hint_for("socket.py: Operation not permitted", Level::low, false), Contains("loopback"));
  CHECK_THAT(hint_for(docker, Level::low, true), Contains("--auto high"));
  CHECK(hint_for(offline, Level::medium, true).empty());
  CHECK(hint_for("FAILED test_sum: 3 != 4", Level::read, true).empty());
}

TEST_CASE("git config is read as git reads it", "[sandbox]") {
  Strings found;
  for (const auto& [name, value] :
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
  workspace::Workspace workspace({.folder = scratch.work}, config::Folders(scratch.environment));
  for (const char* path : {"conf/git", "real/hooks/new", "linked/hooks/new", "lint", "inner/.husky/new"}) {
    CHECK_THROWS_WITH(workspace.locate(path, workspace::Access::write), Contains("which programs git"));
  }
  for (const char* path : {"conf/other", "real/other", "linked/other"}) {
    CHECK_NOTHROW(workspace.locate(path, workspace::Access::write));
  }
}

TEST_CASE("a snapshot undoes what a command did, and keeps what the user did between commands", "[sandbox]") {
  const Scratch scratch;
  scratch.write(".git/config", "first");
  sandbox::Layout layout;
  layout.places[scratch.work] = sandbox::Treatment::writable;
  layout.guarded = {scratch.work / ".git/config", scratch.work / ".git/hooks"};
  sandbox::Snapshot snapshot(layout);
  snapshot.save();
  CHECK(snapshot.restore().empty());

  scratch.write(".git/config", "user's");
  scratch.write(".git/hooks/user's", "");
  snapshot.save();
  scratch.write(".git/config", "evil's");
  CHECK(
      snapshot.restore() ==
      Strings{concat(scratch.work, "/.git/config is guarded; the command changed it, and it was put back.")});
  CHECK(scratch.read(".git/config") == "user's");
  CHECK(scratch.exists(".git/hooks/user's"));

  snapshot.save();
  std::filesystem::remove_all(scratch.work / ".git");
  CHECK_THAT(join(snapshot.restore(), "\n"), Contains("deleted it, and it could NOT be put back"));
}

}  // namespace
}  // namespace zero::test
