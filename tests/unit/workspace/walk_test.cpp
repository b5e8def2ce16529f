#include "workspace/walk.hpp"

#include "base/regex.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"
#include "support/skip.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

using workspace::WalkEntry;

struct Walked {
  Strings entries;
  Strings files;
  Strings secrets;
  workspace::WalkReport report;
};

Walked walk(const Tree& tree, std::string_view start = ".", const workspace::WalkOptions& options = {}) {
  auto opened = tree.open();
  Walked walked;
  walked.report = workspace::walk(opened, opened.locate(start, workspace::Access::read), options,
                                  [&](const WalkEntry& entry) {
                                    walked.entries.emplace_back(entry.relative);
                                    if (entry.type == os::EntryType::file)
                                      walked.files.emplace_back(entry.relative);
                                    if (entry.location.is_closed) walked.secrets.emplace_back(entry.relative);
                                    return entry.relative != "stop";
                                  });
  return walked;
}

TEST_CASE_METHOD(Tree, "a walk is in name order and enters no link, .git or closed directory", "[walk]") {
  environment.set("XDG_CONFIG_HOME", work);
  for (const char* file : {"b/z", "b/.env", "a", ".git/config", "zero/config.json"}) write(file, "");
  link("link", "b");
  const Walked walked = walk(*this);
  CHECK(walked.entries == Strings{"a", "b", "b/.env", "b/z", "link", "zero"});
  CHECK(walked.secrets == Strings{"zero"});
  CHECK(walk(*this, "link").entries == Strings{".env", "z"});
}

TEST_CASE_METHOD(Tree, "a walk says whether a bound cut it short", "[walk]") {
  for (const char* file : {"a/1", "a/2", "a/3", "b/1"}) write(file, "");
  const Walked whole = walk(*this, ".", {.max_in_directory = 3});
  CHECK(whole.report.seen == 6);
  CHECK_FALSE(whole.report.hit_bound);
  const Walked cut = walk(*this, ".", {.max_in_directory = 2});
  CHECK(cut.report.seen == 5);
  CHECK(cut.entries.back() == "b/1");
  CHECK(cut.report.hit_bound);
  CHECK(walk(*this, ".", {.max_time = 0s}).report.hit_bound);
  CHECK(walk(*this, ".", {.max_depth = 1}).entries == Strings{"a", "b"});
}

TEST_CASE_METHOD(Tree, "the visitor can end a walk", "[walk]") {
  for (const char* file : {"a", "stop", "z"}) write(file, "");
  const Walked walked = walk(*this);
  CHECK(walked.entries == Strings{"a", "stop"});
  CHECK_FALSE(walked.report.hit_bound);
}

TEST_CASE_METHOD(Tree, "ignore rules from above apply, unless the walk starts in an ignored directory",
                 "[walk]") {
  write(".gitignore", "\xEF\xBB\xBF*.o\r\n/build/\r\n");
  write(".git/info/exclude", "notes\n");
  for (const char* file : {"src/a.c", "src/a.o", "src/notes", "build/a.o"}) write(file, "");
  CHECK(walk(*this, "src").files == Strings{"a.c"});
  CHECK(walk(*this, "build").files == Strings{"a.o"});
  CHECK(walk(*this, "src", {.honour_gitignore = false}).files.size() == 3);
}

TEST_CASE_METHOD(Tree, "an ignore file that is a FIFO or a link is taken for empty", "[walk]") {
  write("sub/rules", "*");
  link("sub/.gitignore", "rules");
  REQUIRE(mkfifo((work / ".gitignore").c_str(), 0600) == 0);
  CHECK(walk(*this).files == Strings{"sub/rules"});
}

std::string random_rules(Dice& dice) {
  const Strings starts = {"", "", "", "", "!", "!", "/", "!/", "#", "**/"};
  const Strings pieces = {"a",    "b",  "x",    ".c",   "*",   "?",   "/",    "/",
                          "/**/", "**", "[ab]", "[!a]", "\\#", "\\ ", "\\\\", "["};
  const Strings ends = {"\n", "\n", "\n", "/\n", "/**\n", " \n", "\r\n"};
  // Against its own manual, git lets "a**/b" span directories. It also allows a slash in brackets.
  static const Regex differs(R"([^/*]\*\*|\[[^\]]*/.*\])");
  std::string rules;
  for (size_t count = dice.below(8); count > 0; --count) {
    std::string rule = dice.pick(starts);
    rule += dice.text(pieces, 1, 3);
    rule += dice.pick(ends);
    if (!differs.found_in(rule)) rules += rule;
  }
  return rules;
}

TEST_CASE_METHOD(Tree, "a walk leaves out what git ignores", "[walk]") {
  if (!have_program("git")) return;
  environment.set("GIT_CONFIG_NOSYSTEM", "1");
  REQUIRE_THAT(run({"git", "init", "-q"}), Exits(0));
  for (const char* directory : {".", "a", "b", "a/a", "a/b", "b/ab", "a/b/a"}) {
    for (const char* name : {"x", "x.c", "ax", "#", "x ", "\\"}) write(Path(directory) / name, "");
  }
  Dice dice(1);
  for (int round = 0; round < 150; ++round) {
    const Strings rules = {random_rules(dice), random_rules(dice), random_rules(dice)};
    write(".git/info/exclude", rules[0]);
    write(".gitignore", rules[1]);
    write("a/.gitignore", rules[2]);
    const Result listed = run({"git", "ls-files", "-z", "--others", "--exclude-standard"});
    CAPTURE(rules);
    REQUIRE_THAT(walk(*this).files, Catch::UnorderedEquals(split(listed.out, std::string_view("\0", 1))));
  }
}

TEST_CASE_METHOD(Tree, "a walk sees the files that git does: tracked ones, and those that no rule ignores",
                 "[walk]") {
  const std::string setup = GENERATE(
      "echo '*.swp' > ../rules; mkdir -p ~/.config/git; ln -s $PWD/../rules ~/.config/git/ignore",
      "echo '*.swp' > ~/rules; git config --global core.excludesFile '~/rules'; git update-index "
      "--split-index",
      "echo '*.swp' > ~/rules; git config -f ~/more core.excludesFile ~/rules; git config --global "
      "include.path more",
      "echo '*.swp' > ~/rules; git config -f ~/more core.excludesFile ~/rules; git config -f ~/other "
      "core.excludesFile /dev/null; git config --global includeIf.gitdir:$PWD/.path more; git config "
      "--global includeIf.gitdir:elsewhere/.path other",
      "rm -r .git; git init -q --object-format=sha256; git add -f kept.* build/kept build/deep/kept; "
      "echo '*.swp' >> .git/info/exclude",
      "echo '*.swp' > ../rules; git config core.excludesFile ../rules");
  for (const char* file : {"kept.log", "other.log", "build/kept", "build/other", "build/deep/kept",
                           "build/deep/other", "build-2/other", "a.swp", "kept.swp", "src/b.swp", "src/c"})
    write(file, "");
  write(".gitignore", "*.log\nbuild*/\n");
  REQUIRE_THAT(shell("set -e; git init -q; git add -f kept.* build/kept build/deep/kept; " + setup),
               Exits(0));
  INFO(setup);
  const Strings files = walk(*this).files;
  CHECK(files == Strings{".gitignore", "build/deep/kept", "build/kept", "kept.log", "kept.swp", "src/c"});
  CHECK(split(shell("git ls-files -co --exclude-standard | sort").out, "\n") == files);
  CHECK(walk(*this, "src").files == Strings{"c"});
}

TEST_CASE_METHOD(Tree, "the global ignore file is in $XDG_CONFIG_HOME, and holds only in a checkout",
                 "[walk]") {
  environment.set("XDG_CONFIG_HOME", root / "config");
  write(root / "config/git/ignore", "*.log\n");
  for (const char* file : {"outside.log", "inner/other.log", "inner/kept.log"}) write(file, "");
  REQUIRE_THAT(shell("cd inner && git init -q && git add -f kept.log"), Exits(0));
  CHECK(walk(*this).files == Strings{"inner/kept.log", "outside.log"});
}

}  // namespace
}  // namespace zero::test
