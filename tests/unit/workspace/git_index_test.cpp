#include "workspace/git_index.hpp"

#include "base/encoding.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

/// As `git ls-files --stage` prints them, less the mode.
std::string index_listing(const Path& checkout) {
  std::string lines;
  workspace::visit_git_index(checkout, [&](const workspace::IndexEntry& entry) {
    lines += concat(to_hex(entry.object), ' ', entry.stage, '\t', entry.path, '\n');
  });
  return lines;
}

Strings paths_in_index(std::string_view bytes) {
  Strings paths;
  workspace::parse_git_index(
      [&](size_t offset, size_t size) {
        return std::string(bytes.substr(std::min(offset, bytes.size()), size));
      },
      [&](const workspace::IndexEntry& entry) { paths.emplace_back(entry.path); });
  return paths;
}

TEST_CASE_METHOD(Scratch, "an index of each version reads as git lists it", "[git_index]") {
  const int version = GENERATE(2, 3, 4);
  write(std::string(200, 'd') + "/" + std::string(200, 'e'), "long");
  for (int i = 0; i < 1500; ++i) write(concat("src/file", i), "");
  REQUIRE_THAT(shell(concat("git init -q --object-format=", GENERATE("sha1", "sha256"),
                            " && git add . && git write-tree")),
               Exits(0));
  if (version > 2) REQUIRE_THAT(shell("touch intended && git add -N intended"), Exits(0));
  REQUIRE_THAT(shell(concat("git update-index --index-version ", version)), Exits(0));
  CHECK(index_listing(work) == shell("git ls-files --stage | cut -d' ' -f2-").out);
}

TEST_CASE_METHOD(Scratch, "an index that is cut short has no entries, and a hostile path is skipped",
                 "[git_index]") {
  for (const char* file : {"aa/x", "bbbb/x", "c"}) write(file, "");
  REQUIRE_THAT(shell("git init -q && git add ."), Exits(0));
  const std::string whole = read(".git/index");
  CHECK(paths_in_index(whole) == Strings{"aa/x", "bbbb/x", "c"});
  for (size_t size = 0; size < whole.size(); ++size) CHECK(paths_in_index(whole.substr(0, size)).empty());
  for (const char* hostile : {"../x", "/a/x", "a//x", "aaa/"})
    CHECK(paths_in_index(replace_all(replace_all(whole, "aa/x", hostile), "bbbb/", ".git/")) == Strings{"c"});
}

TEST_CASE_METHOD(Scratch, "an index that cannot be read has no entries", "[git_index]") {
  write("a", "");
  const std::string set_up = GENERATE("git init -q && git add a && git update-index --split-index",
                                      "git init -q && git add a && mv .git/index i && ln -s ../i .git/index",
                                      "git init -q && git add a && truncate -s 100G .git/index",
                                      "git init -q && mkfifo .git/index", "true");
  REQUIRE_THAT(shell(set_up), Exits(0));
  CHECK(index_listing(work).empty());
}

}  // namespace
}  // namespace zero::test
