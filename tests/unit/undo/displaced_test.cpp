#include "unit/undo/rig.hpp"

namespace zero::test {
namespace {

/// As the sandbox does after a command: what `script` made of `name` goes aside, and the original comes back.
/// Gives the tree as the script left it.
std::string displace(const Tree& tree, TrackedRun& run, const std::string& name, const std::string& script) {
  const auto if_there = [](const std::string& from, const std::string& to) {
    return concat("rm -rf ", to, "; if [ -e ", from, " -o -L ", from, " ]; then cp -a ", from, " ", to,
                  "; fi;");
  };
  run.command(if_there(name, "../original") + script);
  std::string changed = tree_of(tree);
  run.command(if_there(name, "../aside") + if_there("../original", name));
  run.context.on_displaced(tree.work / name, tree.root / "aside");
  return changed;
}

TEST_CASE_METHOD(Tree, "a rewind brings back what was displaced, and no diff shows it", "[undo]") {
  const auto [name, script] = GENERATE(table<std::string, std::string>({
      {"config", "echo remote >>config"},
      {"config", "rm config"},
      {"config", "chmod 600 config"},
      {"hook", "echo lint >hook; chmod 750 hook"},
      {"hook", "ln -s config hook"},
      {".zero", "rm .zero/old; mkdir -m 700 .zero/sub; echo new >.zero/sub/new"},
      {".zero", "rm -r .zero; echo file >.zero"},
  }));
  INFO(script);
  for (const char* file : {"config", ".zero/old", ".zero/same"}) write(file, "original\n");
  const std::string original = tree_of(*this);
  TrackedRun run(*this, "s");
  const std::string changed = displace(*this, run, name, script);
  run.end();
  std::filesystem::remove_all(root / "aside");
  REQUIRE(tree_of(*this) == original);
  CHECK(run.diff().empty());

  const int64_t present = run.log.summary().events;
  const undo::RewindPlan plan = run.rewind();
  CHECK(tree_of(*this) == changed);
  CHECK(plan.skipped.empty());
  CHECK_THAT(join(plan.notes, "\n"), Contains(name) && Contains("may have been the agent's"));
  CHECK(run.diff().empty());
  run.rewind(present);
  CHECK(tree_of(*this) == original);
  CHECK(run.diff().empty());
}

TEST_CASE_METHOD(Tree, "a later edit is not overwritten with what was displaced, unless by force", "[undo]") {
  write("config", "original\n");
  TrackedRun run(*this, "s");
  displace(*this, run, "config", "echo displaced >config");
  run.end();
  write("config", "later\n");
  CHECK(run.rewind().skipped == Strings{"config"});
  CHECK(read("config") == "later\n");
  run.rewind(0, true);
  CHECK(read("config") == "displaced\n");
}

}  // namespace
}  // namespace zero::test
