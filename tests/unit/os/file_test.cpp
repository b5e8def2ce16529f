#include "os/file.hpp"

#include <fcntl.h>

#include "support/check.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

TEST_CASE_METHOD(Tree, "a small file is read, absent or refused", "[file]") {
  write("a", "1234");
  REQUIRE(mkfifo((work / "fifo").c_str(), 0600) == 0);
  CHECK(os::read_small_file(work / "a", 4) == "1234");
  CHECK_FALSE(os::read_small_file(work / "missing", 4));
  CHECK_FALSE(os::read_small_file(work / "a/b", 4));
  CHECK_THROWS_WITH(os::read_small_file(work / "a", 3), EndsWith("larger than the limit of 3 bytes"));
  for (const Path& path : {work, work / "fifo", Path("/dev/zero")})
    CHECK_THROWS_WITH(os::read_small_file(path, 4), EndsWith("is not a regular file"));
}

TEST_CASE("a named input may be a pipe, and is bounded", "[file]") {
  os::Pipe pipe;
  os::write_all(pipe.writer.get(), "text", "the pipe");
  CHECK_THROWS_WITH(os::read_named_input(concat("/dev/fd/", pipe.reader.get()), 3), Contains("limit"));
  CHECK_THROWS_WITH(os::read_named_input("/dev/zero", KiB), Contains("limit"));
  CHECK_THROWS_WITH(os::read_named_input(Scratch().work / "a", 1), EndsWith("/a: No such file or directory"));
}

TEST_CASE_METHOD(Tree, "a read at an offset falls short only at the end", "[file]") {
  write("a", "012345");
  const os::Fd file(::open((work / "a").c_str(), O_RDONLY | O_CLOEXEC));
  CHECK(os::read_at(file, 1, 2, "a") == "12");
  CHECK(os::read_at(file, 4, 9, "a") == "45");
  CHECK(os::read_at(file, 9, 9, "a").empty());
}

TEST_CASE_METHOD(Tree, "a private directory is made with its parents", "[file]") {
  os::make_private_directory(work / "a/b");
  os::make_private_directory(work / "a/b");
  for (const char* directory : {"a", "a/b"})
    CHECK(std::filesystem::status(work / directory).permissions() == std::filesystem::perms::owner_all);
  write("file", "");
  CHECK_THROWS_WITH(os::make_private_directory(work / "file/a"), EndsWith("Not a directory"));
}

TEST_CASE_METHOD(Tree, "a listing is sorted, typed and bounded", "[file]") {
  REQUIRE(mkfifo((work / "d").c_str(), 0600) == 0);
  write("b/inner", "");
  link("c", "b");
  write("a", "");
  const os::Fd directory(::open(work.c_str(), O_PATH | O_CLOEXEC));
  std::vector<os::EntryType> types;
  for (const os::DirectoryEntry& entry : os::list_directory(directory, 9)) types.push_back(entry.type);
  CHECK(types == std::vector{os::EntryType::file, os::EntryType::directory, os::EntryType::link,
                             os::EntryType::other});
  CHECK(os::list_directory(directory, 3).size() == 3);
}

}  // namespace
}  // namespace zero::test
