#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "os/file.hpp"
#include "support/check.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

os::Fd open_path(const Path& path) {
  return os::Fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

size_t entries_in(const Path& directory) {
  return os::list_directory(open_path(directory), 100).size();
}

void replace(const Path& file) {
  os::AtomicFile staged(open_path(file.parent_path()), file.filename(), "new", 0666);
  staged.inherit_from(open_path(file), os::status_of(open_path(file)).st_mode);
  staged.commit();
}

TEST_CASE_METHOD(Tree, "a file changes only at the commit", "[atomic_file]") {
  write("a", "old");
  os::AtomicFile staged(open_path(work), "a", "new", 0600);
  CHECK(read("a") == "old");
  CHECK(entries_in(work) == 2);
  os::AtomicFile(std::move(staged)).commit();
  CHECK(read("a") == "new");
  CHECK(entries_in(work) == 1);
  CHECK((os::status_of(open_path(work / "a")).st_mode & ALLPERMS) == 0600);
}

TEST_CASE_METHOD(Tree, "a write that is dropped or fails leaves nothing behind", "[atomic_file]") {
  write("directory/a", "");
  { const os::AtomicFile dropped(open_path(work), "a", "new", 0600); }
  CHECK_THROWS_WITH(os::AtomicFile(open_path(work), "directory", "new", 0600).commit(),
                    StartsWith("cannot write directory"));
  CHECK(entries_in(work) == 1);
}

TEST_CASE_METHOD(Tree, "a commit goes to the directory that was opened, wherever its name leads now",
                 "[atomic_file]") {
  write("directory/a", "old");
  os::AtomicFile staged(open_path(work / "directory"), "a", "new", 0600);
  std::filesystem::rename(work / "directory", work / "moved");
  link("directory", home);
  staged.commit();
  CHECK(read("moved/a") == "new");
  CHECK(entries_in(home) == 0);
}

TEST_CASE_METHOD(Tree, "a commit detaches a link and doesn't write through it", "[atomic_file]") {
  write("store", "old");
  hard_link("hard", "store");
  link("soft", "store");
  replace(work / "hard");
  replace(work / "soft");
  CHECK(read("hard") + read("soft") + read("store") == "newnewold");
}

TEST_CASE_METHOD(Tree, "a replaced file keeps its owner, mode and attributes", "[atomic_file]") {
  const Path file = work / "a";
  write(file, "old");
  const uid_t owner = geteuid() == 0 ? 65534 : geteuid();
  REQUIRE(chown(file.c_str(), owner, getegid()) == 0);
  REQUIRE(chmod(file.c_str(), 04751) == 0);
  const bool has_attribute = setxattr(file.c_str(), "user.note", "x", 1, 0) == 0;
  replace(file);
  CHECK(os::status_of(open_path(file)).st_uid == owner);
  CHECK((os::status_of(open_path(file)).st_mode & ALLPERMS) == 04751);
  CHECK((getxattr(file.c_str(), "user.note", nullptr, 0) == 1) == has_attribute);
}

}  // namespace
}  // namespace zero::test
