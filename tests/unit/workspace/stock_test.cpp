#include "workspace/stock.hpp"

#include "support/check.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

using Paths = std::set<Path>;
using workspace::Stock;
using workspace::take_stock;

TEST_CASE_METHOD(Tree, "a stock finds secrets by name, by link and by hard link", "[stock]") {
  for (const char* file : {".env", "vault/a", "settings", "plain", "dotfiles/gh/a", "allowed.key", "named"})
    write(file, "");
  write("ca.pem", pem_certificate);
  write("key.pem", pem_key);
  link(".ssh", "vault");
  link("prod.env", "settings");
  link(".config", "dotfiles");
  link("dangling.env", "missing");
  hard_link("notes", ".env");
  const Stock stock = take_stock(
      {.roots = {work}, .secrets = {work / "named", work / "absent"}, .skipped = {work / "allowed.key"}});
  CHECK(stock.files == Paths{work / ".env", work / "vault/a", work / "settings", work / "dotfiles/gh/a",
                             work / "key.pem", work / "named"});
  CHECK(stock.folders == Paths{work / "vault", work / "dotfiles/gh"});
  CHECK(stock.aliases == Paths{work / "notes"});
  CHECK(stock.unscanned.empty());
  CHECK(stock.covers(work / "vault/not-yet-made"));
}

TEST_CASE_METHOD(Tree, "a secret link to a root or a template hides neither", "[stock]") {
  write(".env.example", "");
  link(".env", ".env.example");
  link(".ssh", ".");
  link(".aws", "..");
  CHECK_FALSE(take_stock({.roots = {work}}).covers(work / ".env.example"));
}

TEST_CASE_METHOD(Tree, "a stock stops at its bound, dependencies last, and names what it left", "[stock]") {
  write("src/deep/.env", "");
  for (int i = 0; i < 20; ++i) write(concat("node_modules/", i, ".key"), "");
  const Stock stock = take_stock({.roots = {work}, .max_entries = 10});
  CHECK(stock.files.contains(work / "src/deep/.env"));
  CHECK(stock.files.size() < 10);
  CHECK(stock.unscanned == std::vector{work / "node_modules"});
  CHECK(take_stock({.roots = {work}, .max_time = 0s}).unscanned == std::vector{work});
}

TEST_CASE_METHOD(Tree, "a stock tells a secret from a new file with its inode number", "[stock]") {
  write(".env", "");
  os::Stat unchanged{};
  REQUIRE(stat((work / ".env").c_str(), &unchanged) == 0);
  os::Stat written_later = unchanged;
  ++written_later.st_mtim.tv_sec;
  const Stock stock = take_stock({.roots = {work}});
  CHECK(stock.holds(written_later));
  std::filesystem::remove(work / ".env");
  CHECK(stock.holds(unchanged));
  CHECK_FALSE(stock.holds(written_later));
}

TEST_CASE_METHOD(Tree, "stock is taken once, and only when it is needed", "[stock]") {
  write("a", "text");
  auto workspace = open();
  int taken = 0;
  workspace.secrets().on_stock = [&](const Stock&, bool) { ++taken; };
  CHECK_THAT(try_reading(workspace, ".env"), Contains("is a secret"));
  CHECK(taken == 0);
  for (int i = 0; i < 3; ++i) CHECK(try_reading(workspace, "a") == "text");
  CHECK(taken == 1);
  write("later.env", "");
  CHECK_THAT(try_reading(workspace, "later.env"), Contains("is a secret"));
}

}  // namespace
}  // namespace zero::test
