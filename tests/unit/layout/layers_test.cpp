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
                     "config oauth credential grant workspace",
                     "model mcp lsp broker egress sandbox scan web child",
                     "agent tools hooks session approval usage undo extension swarm",
                     "setup output attach interactive",
                     "run cron upkeep daemon gateway service chat map"};

size_t layer_of(const std::string& directory) {
  const auto layer = std::ranges::find_if(
      layers, [&](const std::string& names) { return contains(" " + names + " ", " " + directory + " "); });
  INFO(directory << " is in no layer");
  REQUIRE(layer != layers.end());
  return layer - layers.begin();
}

/// The other directories of lib that each one includes.
std::map<std::string, std::set<std::string>> includes_by_directory() {
  const Regex include(R"re(^#include "(\w+)/)re");
  std::map<std::string, std::set<std::string>> uses;
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_directory() / "lib")) {
    if (!file.is_regular_file()) continue;
    const std::string directory = file.path().parent_path().filename();
    for (const std::string& line : split(os::read_named_input(file, MiB), "\n")) {
      INFO(file.path());
      if (file.path().extension() == ".hpp" && contains(line, "<nlohmann/json.hpp>"))
        CHECK(!line.starts_with("#include"));
      if (const auto used = include.capture(line); used && *used != directory) uses[directory].emplace(*used);
    }
  }
  return uses;
}

TEST_CASE("includes point down the layers, and never in a circle", "[layout]") {
  std::map<std::string, std::set<std::string>> uses = includes_by_directory();
  REQUIRE(uses.contains("run"));
  for (const auto& [directory, used] : uses) {
    for (const std::string& other : used) {
      INFO(directory << " includes " << other);
      CHECK(layer_of(other) <= layer_of(directory));
    }
  }
  const auto is_settled = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, [&](const std::string& other) { return uses.contains(other); });
  };
  while (std::erase_if(uses, is_settled) > 0) {
  }
  for (const auto& [directory, used] : uses)
    FAIL_CHECK(directory << " is in a circle of includes, or above one");
}

}  // namespace
}  // namespace zero::test
