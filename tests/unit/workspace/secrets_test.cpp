#include "mask/masker.hpp"
#include "support/check.hpp"
#include "support/skip.hpp"
#include "support/tree.hpp"
#include "workspace/directory_index.hpp"

namespace zero::test {
namespace {

using Paths = std::set<Path>;

Paths stand_ins_of(workspace::Workspace& workspace) {
  workspace.secrets().expire();
  Paths paths;
  for (const auto& [path, text] : workspace.secrets().hidden().stand_ins) {
    if (is_within(path, workspace.directory())) paths.insert(workspace.shown(path));
  }
  return paths;
}

TEST_CASE_METHOD(Tree, "a name makes a candidate, and the content decides", "[secrets]") {
  for (const char* file : {".env", ".env.example", "vault/a", "settings", "plain", "dotfiles/gh/a"})
    write(file, secret_setting);
  write("key.pem", pem_key);
  write("ca.pem", pem_certificate);
  write(".env.test", "DB_NAME=app_test\n");
  write(".npmrc", "legacy-peer-deps=true\n");
  write("hosts.yml", "all:\n  hosts:\n    web1:\n");
  link(".ssh", "vault");
  link("prod.env", "settings");
  link(".config", "dotfiles");
  link("dangling.env", "missing");
  link(".aws", ".");
  hard_link("notes", ".env");
  auto workspace = open();
  CHECK(stand_ins_of(workspace) ==
        Paths{".env", ".env.example", "vault/a", "settings", "dotfiles/gh/a", "key.pem", "notes"});
  CHECK(try_reading(workspace, ".env") == stand_in_setting);
}

TEST_CASE_METHOD(Tree, "what git has committed or a package brings is masked but not hidden", "[secrets]") {
  if (!have_program("git")) return;
  write(".env", "API_TOKEN=committedQ7Lw2Zr9Xk4\n");
  write("node_modules/a/.env", "API_TOKEN=packagedQ7Lw2Zr9Xk4\n");
  write("test/key.pem", pem_key);
  REQUIRE_THAT(
      shell("git init -q; git add .env test; git -c user.name=t -c user.email=t@example.org commit -qm a"),
      Exits(0));
  mask::Masker masker;
  workspace::Workspace workspace({work}, config::Directories(environment), &masker);
  CHECK(masker.mask("committedQ7Lw2Zr9Xk4 packagedQ7Lw2Zr9Xk4") == "[REDACTED] [REDACTED]");
  CHECK(stand_ins_of(workspace).empty());

  write(".env", concat(read(".env"), secret_setting));
  CHECK(stand_ins_of(workspace) == Paths{".env"});
  CHECK(try_reading(workspace, ".env") == concat("API_TOKEN=committedQ7Lw2Zr9Xk4\n", stand_in_setting));
}

TEST_CASE_METHOD(Tree, "a secret stays hidden when it is moved among the dependencies", "[secrets]") {
  write(".env", secret_setting);
  write("node_modules/index.js", "");
  auto workspace = open();
  REQUIRE(stand_ins_of(workspace) == Paths{".env"});
  std::filesystem::rename(work / ".env", work / "node_modules/.env");
  workspace.secrets().adopt_changes();
  CHECK(stand_ins_of(workspace) == Paths{"node_modules/.env"});
  auto next_run = open();
  CHECK(stand_ins_of(next_run) == Paths{"node_modules/.env"});
}

TEST_CASE_METHOD(Tree, "the user's new secret is hidden, and the agent's own is not", "[secrets]") {
  auto workspace = open();
  REQUIRE(stand_ins_of(workspace).empty());
  write("agents.key", pem_key);
  workspace.secrets().adopt_changes();
  write("deep/users.key", pem_key);
  CHECK(stand_ins_of(workspace) == Paths{"deep/users.key"});
}

TEST_CASE_METHOD(Tree, "files, directories and globs can be allowed and listed", "[secrets]") {
  for (const char* file :
       {".env", "sub/.env", "keys/a.env", "keys/b/c.env", "x/one.test.env", "conf/app.ini"})
    write(file, secret_setting);
  write("notes/plain", "words\n");
  mask::Masker masker;
  workspace::Workspace workspace({.directory = work,
                                  .allowed_secrets = {".env", "keys", "*.test.env"},
                                  .listed_secrets = {"conf/*.ini", "notes"}},
                                 config::Directories(environment), &masker);
  CHECK(stand_ins_of(workspace) == Paths{"sub/.env", "conf/app.ini", "notes/plain"});
  CHECK(masker.mask(try_reading(workspace, "keys/b/c.env")) == "PORT=3000\nDB_PASSWORD=[REDACTED]\n");
}

TEST_CASE_METHOD(Tree, "the index lists only the directories that have changed, also in a later run",
                 "[secrets]") {
  for (int i = 0; i < 100; ++i) write(concat("d", i, "/file"), "");
  Strings listed;
  const auto search = [&] {
    listed.clear();
    workspace::DirectoryIndex index(work, tmp / "index",
                                    [&](const Path&, std::string_view name, os::EntryType) {
                                      listed.emplace_back(name);
                                      return name == "new";
                                    });
    const auto everywhere = [](const workspace::IndexedDirectory&) { return true; };
    index.refresh(everywhere);
    Strings found;
    index.visit(everywhere, [&](const auto& directory) {
      if (!directory.notable.empty()) found.push_back(directory.path);
    });
    return found;
  };
  // A directory that has only just changed is listed again, so this goes on until the clock has moved.
  const os::Deadline deadline = os::Deadline::after(30s);
  do {
    std::filesystem::remove(tmp / "index");
    search();
    search();
  } while (!listed.empty() && !deadline.passed());
  REQUIRE(listed.empty());
  write("d7/new", "");
  CHECK(search() == Strings{"d7"});
  CHECK(listed.size() == 2);
  write(tmp / "index", read(tmp / "index").substr(0, 99));
  CHECK(search() == Strings{"d7"});
}

}  // namespace
}  // namespace zero::test
