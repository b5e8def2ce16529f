#include "workspace/workspace.hpp"

#include "protocol/refusal.hpp"
#include "support/check.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

using workspace::Access;
using workspace::Workspace;

void check_secret(Workspace& workspace, const Strings& paths) {
  for (const std::string& path : paths) {
    CAPTURE(path);
    CHECK_THAT(try_reading(workspace, path), EndsWith("REDACTED_BY_ZERO\n") || StartsWith("refused: "));
  }
}

/// The flag that a refusal asks for, or "allowed".
std::string flag_needed(Workspace& workspace, std::string_view path, Access access) {
  try {
    workspace.locate(path, access);
    return "allowed";
  } catch (const Refusal& refusal) {
    return refusal.flag();
  }
}

TEST_CASE_METHOD(Tree, "ordinary files and links are read", "[workspace]") {
  write("docs/AGENTS.md", "text");
  link("CLAUDE.md", "docs/AGENTS.md");
  link("absolute", work / "docs");
  write(home / "store/index.js", "text");
  hard_link("index.js", home / "store/index.js");
  auto workspace = open();
  for (const char* path : {"CLAUDE.md", "absolute/AGENTS.md", "../work/./docs//AGENTS.md", "index.js"})
    CHECK(try_reading(workspace, path) == "text");
  CHECK(workspace.locate("CLAUDE.md", Access::write).shown == "docs/AGENTS.md");
  CHECK(workspace.locate("", Access::read).shown == ".");
  CHECK_FALSE(workspace.open_if_exists(workspace.locate("no/such", Access::read)));
  CHECK_THAT(try_reading(workspace, std::string_view("CLAUDE.md\0", 10)), Contains("NUL"));
}

TEST_CASE_METHOD(Tree, "what is outside is refused with the flag that would open it", "[workspace]") {
  write(root / "work2/a", "text");
  link("out", "../work2");
  link("dangling", root / "work2/new");
  auto workspace = open();
  for (const char* path : {"../work2/a", "out/a", "out", "dangling"}) {
    CHECK(flag_needed(workspace, path, Access::read) == concat("--read-dir ", root / "work2"));
    CHECK(flag_needed(workspace, path, Access::write) == concat("--add-dir ", root / "work2"));
  }
  auto reading = open({.readable = {"../work2"}});
  CHECK(try_reading(reading, "out/a") == "text");
  CHECK_THAT(flag_needed(reading, "out/a", Access::write), StartsWith("--add-dir"));
  auto writing = open({.writable = {"../work2"}});
  CHECK(flag_needed(writing, "out/a", Access::write) == "allowed");
  CHECK_THROWS_WITH(open({.writable = {"missing"}}), StartsWith("cannot use the directory"));
}

TEST_CASE_METHOD(Tree, "no alias opens a secret", "[workspace]") {
  for (const char* file : {".aws/id", ".aws/sub/a", "vault/x", "settings", ".env", "../home/.ssh/key"})
    write(file, secret_setting);
  link("to-file", ".aws/id");
  link(".ssh", "vault");
  link("to-vault", "vault/x");
  link("prod.env", "settings");
  link("sub", ".aws/sub");
  link("to-home", home / ".ssh/key");
  hard_link("hard", ".env");
  hard_link("hard-into-directory", "vault/x");
  hard_link("hard-to-home", home / ".ssh/key");
  auto workspace = open();
  check_secret(workspace, {"to-file", ".ssh/x", "vault/x", "to-vault", "prod.env", "settings", "sub/../id",
                           "to-home", "hard", "hard-into-directory", "hard-to-home"});
  CHECK(flag_needed(workspace, "vault/x", Access::write) == "--allow-secret vault/x");
}

TEST_CASE_METHOD(Tree, "forty links are followed, and no more", "[workspace]") {
  write("0", "text");
  for (int i = 1; i <= 41; ++i) link(concat(i), concat(i - 1));
  link("loop", "loop");
  auto workspace = open();
  CHECK(try_reading(workspace, "40") == "text");
  for (const char* path : {"41", "loop"})
    CHECK_THAT(try_reading(workspace, path), EndsWith("Too many levels of symbolic links"));
}

TEST_CASE_METHOD(Tree, "a swap between the check and the open gains nothing", "[workspace]") {
  for (const char* file : {"directory/a", ".env", "../home/a"}) write(file, secret_setting);
  auto workspace = open();
  const auto location = workspace.locate("directory/a", Access::write);
  std::filesystem::remove(work / "directory/a");
  SECTION("the file for a link") {
    link("directory/a", home / "a");
    CHECK_THROWS_WITH(workspace.open(location), EndsWith("is not a regular file"));
    CHECK_THROWS_AS(workspace.open_if_exists(workspace.make_parent(location), location), SystemError);
  }
  SECTION("its directory for a link") {
    std::filesystem::remove(work / "directory");
    link("directory", home);
    CHECK_THROWS_WITH(workspace.open(location), EndsWith("Not a directory"));
    CHECK_THROWS_WITH(workspace.make_parent(location), EndsWith("Not a directory"));
  }
  SECTION("the file for a hard link to a secret") {
    hard_link("directory/a", ".env");
    CHECK(workspace.open(location).is_stand_in);
  }
  SECTION("the file for the secret itself") {
    std::filesystem::rename(work / ".env", work / "directory/a");
    CHECK(workspace.open(location).is_stand_in);
  }
}

TEST_CASE_METHOD(Tree, "only regular files are opened, and nothing blocks", "[workspace]") {
  for (const char* name : {"fifo", "fifo.pem"}) REQUIRE(mkfifo((work / name).c_str(), 0600) == 0);
  auto workspace = open();
  workspace.open_temporary("/dev", Access::read);
  CHECK(try_reading(workspace, "fifo") == "failed: fifo is not a regular file");
  CHECK(try_reading(workspace, "/dev/zero") == "failed: /dev/zero is not a regular file");
  CHECK(try_reading(workspace, ".") == "failed: . is a directory");
  check_secret(workspace, {"fifo.pem"});
}

TEST_CASE_METHOD(Tree, "a workspace inside a secret directory works", "[workspace]") {
  const Path directory = home / GENERATE(".aws/app", ".local/share/zero/app");
  for (const char* file : {"a", ".env", "../config.json"}) write(directory / file, secret_setting);
  link(directory / "link", "a");
  hard_link(directory / "hard", directory / "a");
  auto workspace = open({.directory = directory});
  for (const char* path : {"a", "link", "hard"}) CHECK(try_reading(workspace, path) == secret_setting);
  check_secret(workspace, {".env", "../config.json"});
}

TEST_CASE_METHOD(Tree, "no root opens a secret directory, or our own config and state", "[workspace]") {
  const Strings secrets = {".ssh/a", ".config/zero/config.json", ".local/share/zero/log"};
  for (const std::string& file : secrets) write(home / file, secret_setting);
  auto at_home = open({.directory = home});
  check_secret(at_home, secrets);
  auto widened = open({.readable = {home / ".ssh", home / ".config/zero"}});
  check_secret(widened, {home / secrets[0], home / secrets[1]});
}

TEST_CASE_METHOD(Tree, "an allowed secret must still lie in the workspace, and opens none of zero's own",
                 "[workspace]") {
  for (const char* file : {".netrc", ".config/zero/config.json"}) write(home / file, secret_setting);
  auto workspace = open({.allowed_secrets = {home}});
  CHECK_THAT(try_reading(workspace, "../home/.netrc"), EndsWith("is outside the workspace"));
  auto at_home = open({.directory = home, .allowed_secrets = {home}});
  CHECK(try_reading(at_home, ".netrc") == secret_setting);
  check_secret(at_home, {".config/zero/config.json"});
}

TEST_CASE_METHOD(Tree, ".git and .zero are read and never written", "[workspace]") {
  write(".git/config", "text");
  write("settings/hooks.json", "");
  link(".zero", "settings");
  link("hooks", ".git/hooks");
  auto workspace = open();
  CHECK(try_reading(workspace, ".git/config") == "text");
  for (const char* path :
       {".git/config", ".GIT/config", "sub/.git", "hooks/pre-commit", ".zero/a", "settings/hooks.json"})
    CHECK_THROWS_WITH(workspace.locate(path, Access::write), Contains("never write"));
  for (const char* path : {".gitignore", ".github/a", "a.git/b"})
    CHECK(flag_needed(workspace, path, Access::write) == "allowed");
}

TEST_CASE_METHOD(Tree, "missing parents are made only when asked for", "[workspace]") {
  auto workspace = open();
  const auto location = workspace.locate("a/b/c", Access::write);
  CHECK_FALSE(exists("a"));
  workspace.make_parent(location);
  CHECK(std::filesystem::is_empty(work / "a/b"));
}

}  // namespace
}  // namespace zero::test
