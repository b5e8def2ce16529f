#include <catch2/catch.hpp>
#include <map>
#include <set>
#include "base/regex.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

/// From the bottom up, as in zero-architecture(7).
const Strings layers{"base",
                     "os",
                     "net",
                     "protocol mask shell",
                     "config credential workspace",
                     "model mcp broker sandbox scan web child",
                     "agent tools hooks session usage undo extension",
                     "setup output attach interactive",
                     "run cron gateway service chat map"};

size_t layer_of(const std::string& folder) {
  const auto layer = std::ranges::find_if(
      layers, [&](const std::string& names) { return contains(" " + names + " ", " " + folder + " "); });
  INFO(folder << " is in no layer");
  REQUIRE(layer != layers.end());
  return layer - layers.begin();
}

/// The other folders of lib that each one includes.
std::map<std::string, std::set<std::string>> includes_by_folder() {
  const Regex include(R"re(^#include "(\w+)/)re");
  std::map<std::string, std::set<std::string>> uses;
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_folder() / "lib")) {
    if (!file.is_regular_file()) continue;
    const std::string folder = file.path().parent_path().filename();
    for (const std::string& line : split(os::read_named_input(file, MiB), "\n")) {
      INFO(file.path());
      if (file.path().extension() == ".hpp" && contains(line, "<nlohmann/json.hpp>"))
        CHECK(!line.starts_with("#include"));
      if (const auto used = include.capture(line); used && *used != folder) uses[folder].emplace(*used);
    }
  }
  return uses;
}

TEST_CASE("includes point down the layers, and never in a circle", "[layout]") {
  std::map<std::string, std::set<std::string>> uses = includes_by_folder();
  REQUIRE(uses.contains("run"));
  for (const auto& [folder, used] : uses) {
    for (const std::string& other : used) {
      INFO(folder << " includes " << other);
      CHECK(layer_of(other) <= layer_of(folder));
    }
  }
  const auto is_settled = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, [&](const std::string& other) { return uses.contains(other); });
  };
  while (std::erase_if(uses, is_settled) > 0) {
  }
  for (const auto& [folder, used] : uses) FAIL_CHECK(folder << " is in a circle of includes, or above one");
}

}  // namespace
}  // namespace zero::test
