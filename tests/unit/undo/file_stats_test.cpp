#include "support/skip.hpp"
#include "unit/undo/rig.hpp"

namespace zero::test {
namespace {

Strings diffstat_of(TrackedRun& run) {
  Strings lines;
  for (const FileStat& file : run.changed_files()) {
    lines.push_back(
        concat("AMD"[static_cast<int>(file.kind)], " ", file.path,
               file.binary ? " binary" : concat(" +", file.added_lines, " -", file.removed_lines)));
  }
  return lines;
}

TEST_CASE_METHOD(Tree, "a run's changed files are its own net changes so far", "[undo]") {
  if (!have_program("git")) return;
  write("edited", "1\n2\n3\n");
  write("removed", "1\n2\n");
  commit_all(*this);
  TrackedRun run(*this, "s");
  CHECK(diffstat_of(run).empty());
  run.command(
      "sed -i 's/2/two\\nmore/' edited; rm removed; mkdir sub; printf '\\0' >sub/image; echo x >brief");
  CHECK(diffstat_of(run) ==
        Strings{"A brief +1 -0", "M edited +2 -1", "D removed +0 -2", "A sub/image binary"});
  run.command("rm -r brief sub; seq 1000000 >huge");
  CHECK(diffstat_of(run) == Strings{"M edited +2 -1", "A huge binary", "D removed +0 -2"});
  run.end();

  run.begin();
  CHECK(diffstat_of(run).empty());
  run.command("echo 4 >>edited");
  CHECK(diffstat_of(run) == Strings{"M edited +1 -0"});
}

}  // namespace
}  // namespace zero::test
