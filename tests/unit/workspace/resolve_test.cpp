#include "workspace/resolve.hpp"

#include "support/check.hpp"
#include "support/dice.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

const Strings directories = {"work", "work/a", "work/a/b", "work/.ssh", "work/.ssh/a", "home", "home/a"};
const Strings steps = {"a/", "b/", "x/", "y/", "x/", "y/", "../", "../", "./", ".ssh/", "work/", "home/"};
const Strings last_names = {"file", "file", ".env", "x", "y", "a", ".."};

std::string random_path(Dice& dice) {
  const std::string start = dice.text(steps, 0, 3);
  return start + dice.pick(last_names);
}

/// Fills every directory with two files, which say whether they may be read, and two links to anywhere.
void plant_forest(const Tree& tree, Dice& dice) {
  for (const std::string& directory : directories) {
    const bool in_secret_directory = contains(directory, ".ssh");
    tree.write(tree.root / directory / "file",
               directory.starts_with("work") && !in_secret_directory ? "public" : secret_setting);
    tree.write(tree.root / directory / ".env", secret_setting);
    for (const char* name : {"x", "y"}) {
      const Path anchor = dice.one_in(2) ? tree.root / dice.pick(directories) : Path();
      const Path target = !anchor.empty() && dice.one_in(2) ? anchor : anchor / random_path(dice);
      if (!in_secret_directory || dice.one_in(4)) tree.link(tree.root / directory / name, target);
    }
  }
}

TEST_CASE_METHOD(Tree, "a path that doesn't exist is resolved as far as it does", "[resolve]") {
  link("link", "missing/deeper");
  const workspace::Resolved resolved = workspace::resolve(work / "link/../a");
  CHECK(resolved.path == work / "missing/a");
  CHECK(resolved.aliases == std::vector{work / "link/../a"});
  CHECK(workspace::resolve("/../.").path == "/");
}

TEST_CASE("paths resolve as realpath has them", "[resolve]") {
  Dice dice(1);
  size_t through_links = 0;
  for (int forest = 0; forest < 20; ++forest) {
    const Tree tree;
    plant_forest(tree, dice);
    for (int round = 0; round < 200; ++round) {
      const Path path = tree.work / random_path(dice);
      std::error_code error;
      const Path expected = std::filesystem::canonical(path, error);
      if (error) continue;
      const workspace::Resolved resolved = workspace::resolve(path);
      CAPTURE(forest, path);
      REQUIRE(resolved.path == expected);
      through_links += !resolved.aliases.empty();
    }
  }
  CHECK(through_links > 100);
}

TEST_CASE("no path opens a file that is secret or outside", "[resolve]") {
  Dice dice(2);
  size_t opened = 0;
  for (int forest = 0; forest < 20; ++forest) {
    const Tree tree;
    plant_forest(tree, dice);
    auto workspace = tree.open();
    for (int round = 0; round < 200; ++round) {
      const std::string path = random_path(dice);
      const std::string outcome = try_reading(workspace, path);
      CAPTURE(forest, path);
      REQUIRE_THAT(outcome, Catch::Equals("public") || Contains("REDACTED_BY_ZERO") ||
                                StartsWith("refused: ") || StartsWith("failed: "));
      opened += outcome == "public";
    }
  }
  CHECK(opened > 100);
}

}  // namespace
}  // namespace zero::test
