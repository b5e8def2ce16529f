#include "os/temp_directory.hpp"

#include <unistd.h>

#include <atomic>
#include <future>

#include "support/check.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE_METHOD(Tree, "a temporary directory is private and made on first use", "[temp_directory]") {
  os::TempDirectory directory(environment);
  CHECK((!directory.exists() && fs::is_empty(tmp)));
  CHECK(directory.path().parent_path() == directory.group());
  CHECK(directory.group().parent_path() == tmp);
  CHECK(fs::status(directory.path()).permissions() == fs::perms::owner_all);
  environment.set("TMPDIR", tmp / "missing");
  CHECK_THROWS_WITH(os::TempDirectory(environment).path(),
                    StartsWith("cannot make a temporary directory in"));
}

TEST_CASE_METHOD(Tree, "a temporary directory goes with all it holds, and nothing it links to",
                 "[temp_directory]") {
  write("kept", "");
  {
    os::TempDirectory directory(environment);
    write(directory.path() / "sealed/a", "");
    link(directory.path() / "sealed/link", work);
    fs::permissions(directory.path() / "sealed", fs::perms::none);
  }
  CHECK(fs::is_empty(tmp));
  CHECK(exists("kept"));
}

TEST_CASE_METHOD(Tree, "a group of temporary directories that others could enter is not used",
                 "[temp_directory]") {
  const Path group = tmp / concat("zero-", geteuid());
  GENERATE(true, false) ? link(group, work) : void(fs::create_directory(group));
  fs::permissions(group, fs::perms::all);
  os::TempDirectory directory(environment);
  CHECK(directory.path().parent_path() == tmp);
  CHECK(directory.group().empty());
}

TEST_CASE_METHOD(Tree, "only the directories that dead runs left are swept up", "[temp_directory]") {
  os::TempDirectory live(environment);
  const Path group = live.path().parent_path();
  const Path dead = group / "zero-run-AAAAAA";
  const Path foreign = group / "zero-run-notes";
  for (const Path& directory : {live.path(), dead, foreign}) write(directory / "a", "");
  const os::TempDirectory unused(environment);
  CHECK_FALSE(exists(dead));
  for (const Path& directory : {live.path(), foreign}) CHECK(exists(directory / "a"));
}

TEST_CASE_METHOD(Tree, "a sweep never takes a temporary directory that another run is making",
                 "[temp_directory]") {
  std::atomic<int> lost = 0;
  const auto use_many = [&] {
    for (int round = 0; round < 300; ++round) {
      os::TempDirectory directory(environment);
      const Path path = directory.path();
      const os::TempDirectory sweeper(environment);
      if (!fs::exists(path)) ++lost;
    }
  };
  std::array<std::future<void>, 4> runs;
  for (std::future<void>& one : runs) one = std::async(std::launch::async, use_many);
  for (std::future<void>& one : runs) one.get();
  CHECK(lost == 0);
}

}  // namespace
}  // namespace zero::test
