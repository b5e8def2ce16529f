#include <fcntl.h>
#include <sys/file.h>

#include "os/atomic_file.hpp"
#include "os/lock.hpp"
#include "unit/tools/rig.hpp"

namespace zero::test {
namespace {

/// Turns the first of the lines "old", "middle" and "end" in f into "new".
std::string change_first_line(const std::string& tool, Rig& rig) {
  if (tool == "edit_file")
    return rig.call(tool, {{"path", "f"}, {"old_string", "old"}, {"new_string", "new"}});
  if (tool == "write_file")
    return rig.call(tool, {{"path", "f"}, {"content", "new\nmiddle\nend\n"}, {"overwrite", true}});
  return rig.call(tool, {{"patch", "--- f\n+++ f\n@@ -1,2 +1,2 @@\n-old\n+new\n middle\n"}});
}

TEST_CASE("someone else's edit is kept, whenever it comes, and one of the same line refuses ours",
          "[tools]") {
  const std::string tool = GENERATE("edit_file", "write_file", "apply_patch");
  const std::string moment = GENERATE("after the read", "in the review", "after the checkpoint");
  const std::string script =
      GENERATE("sed -i s/WORD/theirs/ f", "text=$(sed s/WORD/theirs/ f); echo \"$text\" >f");
  const std::string word = GENERATE("end", "old");
  INFO(tool << ", " << moment << ": " << script << " for " << word);
  Rig rig;
  rig.write("f", "old\nmiddle\nend\n");
  rig.call("read_file", {{"path", "f"}});
  bool is_due = true;
  const auto intrude = [&](const auto&...) {
    if (std::exchange(is_due, false)) REQUIRE_THAT(rig.shell(replace_all(script, "WORD", word)), Exits(0));
  };
  if (moment == "after the read") intrude();
  if (moment == "in the review") rig.context.review_changes = intrude;
  if (moment == "after the checkpoint") rig.context.before_changes = intrude;

  CHECK_THAT(change_first_line(tool, rig),
             Contains(word == "end" ? "kept the other changes" : "has changed since you read it"));
  CHECK(rig.read("f") == (word == "end" ? "new\nmiddle\ntheirs\n" : "theirs\nmiddle\nend\n"));
  CHECK(os::list_directory(rig.work).size() == 1);
}

TEST_CASE("a second overwrite keeps the edit that the first was merged with", "[tools]") {
  Rig rig;
  rig.write("f", "old\nmiddle\nend\n");
  rig.call("read_file", {{"path", "f"}});
  rig.write("f", "old\nmiddle\ntheirs\n");
  change_first_line("write_file", rig);
  rig.call("write_file", {{"path", "f"}, {"content", "newer\nmiddle\nend\n"}, {"overwrite", true}});
  CHECK(rig.read("f") == "newer\nmiddle\ntheirs\n");
}

TEST_CASE("a file that someone else creates or edits first is neither replaced nor deleted", "[tools]") {
  Rig rig;
  int dropped = 0;
  rig.context.on_changes_dropped = [&] { ++dropped; };
  rig.context.before_changes = [&](const auto&) { rig.write("sub/f", "theirs\n"); };
  SECTION("created") {
    CHECK_THAT(rig.call("write_file", {{"path", "sub/f"}, {"content", "ours\n"}}),
               Contains("failed: sub/f exists"));
  }
  SECTION("edited") {
    rig.write("sub/f", "old\n");
    rig.call("read_file", {{"path", "sub/f"}});
    CHECK_THAT(rig.call("apply_patch",
                        {{"patch",
                          "*** Begin Patch\n*** Add File: a\n+a\n*** Delete File: sub/f\n*** End Patch\n"}}),
               Contains("failed: sub/f has changed since"));
    CHECK(!rig.exists("a"));
  }
  CHECK(rig.read("sub/f") == "theirs\n");
  CHECK(dropped == 1);
}

TEST_CASE("a file's lock is held for its write, not for its review, and is not a user's flock", "[tools]") {
  Rig rig;
  rig.write("f", "old\nmiddle\nend\n");
  const os::Fd directory(open(rig.work.c_str(), O_RDONLY | O_CLOEXEC));
  REQUIRE(flock(directory.get(), LOCK_EX) == 0);
  rig.context.review_changes = [&](const auto&) { CHECK(!os::Lock::is_held(rig.work)); };
  rig.context.before_changes = [&](const auto&) {
    CHECK(os::Lock::is_held(rig.work));
    CHECK(os::Lock::take_name(rig.work / "another"));
  };
  CHECK_THAT(change_first_line("edit_file", rig), StartsWith("Changed f\n"));
  CHECK(!os::Lock::is_held(rig.work));
}

TEST_CASE_METHOD(Tree, "a conditional commit yields to a change, and can be rolled back", "[os]") {
  write("f", "old");
  const os::Fd original(::open((work / "f").c_str(), O_RDONLY | O_CLOEXEC));
  {
    os::AtomicFile file(os::Fd(::open(work.c_str(), O_PATH | O_CLOEXEC)), "f", "new", S_IRUSR | S_IWUSR);
    CHECK(!file.commit_if_absent());
    CHECK(!file.commit_if_unchanged(original, "older"));
    REQUIRE(file.commit_if_unchanged(original, "old"));
    CHECK(read("f") == "new");
    file.roll_back();
    CHECK(read("f") == "old");
    REQUIRE_THAT(shell("cp f g; mv g f"), Exits(0));
    CHECK(!file.commit_if_unchanged(original, "old"));
  }
  CHECK(os::list_directory(work).size() == 1);
}

}  // namespace
}  // namespace zero::test
