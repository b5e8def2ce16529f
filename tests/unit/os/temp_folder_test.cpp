#include "os/temp_folder.hpp"

#include <unistd.h>

#include <atomic>
#include <future>

#include "support/check.hpp"
#include "support/tree.hpp"

namespace zero::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE_METHOD(Tree, "a temporary folder is private and made on first use", "[temp_folder]") {
  os::TempFolder folder(environment);
  CHECK((!folder.exists() && fs::is_empty(tmp)));
  CHECK(folder.path().parent_path() == folder.group());
  CHECK(folder.group().parent_path() == tmp);
  CHECK(fs::status(folder.path()).permissions() == fs::perms::owner_all);
  environment.set("TMPDIR", tmp / "missing");
  CHECK_THROWS_WITH(os::TempFolder(environment).path(), StartsWith("cannot make a temporary folder in"));
}

TEST_CASE_METHOD(Tree, "a temporary folder goes with all it holds, and nothing it links to",
                 "[temp_folder]") {
  write("kept", "");
  {
    os::TempFolder folder(environment);
    write(folder.path() / "sealed/a", "");
    link(folder.path() / "sealed/link", work);
    fs::permissions(folder.path() / "sealed", fs::perms::none);
  }
  CHECK(fs::is_empty(tmp));
  CHECK(exists("kept"));
}

TEST_CASE_METHOD(Tree, "a group of temporary folders that others could enter is not used", "[temp_folder]") {
  const Path group = tmp / concat("zero-", geteuid());
  GENERATE(true, false) ? link(group, work) : void(fs::create_directory(group));
  fs::permissions(group, fs::perms::all);
  os::TempFolder folder(environment);
  CHECK(folder.path().parent_path() == tmp);
  CHECK(folder.group().empty());
}

TEST_CASE_METHOD(Tree, "only the folders that dead runs left are swept up", "[temp_folder]") {
  os::TempFolder live(environment);
  const Path group = live.path().parent_path();
  const Path dead = group / "zero-run-AAAAAA";
  const Path foreign = group / "zero-run-notes";
  for (const Path& folder : {live.path(), dead, foreign}) write(folder / "a", "");
  const os::TempFolder unused(environment);
  CHECK_FALSE(exists(dead));
  for (const Path& folder : {live.path(), foreign}) CHECK(exists(folder / "a"));
}

TEST_CASE_METHOD(Tree, "a sweep never takes a temporary folder that another run is making", "[temp_folder]") {
  std::atomic<int> lost = 0;
  const auto use_many = [&] {
    for (int round = 0; round < 300; ++round) {
      os::TempFolder folder(environment);
      const Path path = folder.path();
      const os::TempFolder sweeper(environment);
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
