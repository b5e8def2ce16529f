#include "map/store.hpp"

#include "map/result.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

std::string fields_with(const std::string& answer, Exit exit = Exit::done) {
  return map::result_fields("record", {.exit = exit, .answer = answer}, false, mask::Masker());
}

TEST_CASE("a map's results cut at any byte give those that are whole", "[map]") {
  const Scratch scratch;
  Strings warnings;
  const config::Warn warn = [&](const std::string& message) { warnings.push_back(message); };
  const map::ResultStore::Place first =
      map::ResultStore(scratch.work / "whole", warn).add("a", 0, fields_with("A"));
  map::ResultStore(scratch.work / "whole", warn).add("b", 1, fields_with("B"));
  const std::string whole = scratch.read("whole");
  for (size_t size = 0; size <= whole.size(); ++size) {
    scratch.write("cut", whole.substr(0, size));
    map::ResultStore store(scratch.work / "cut", warn);
    CHECK(store.take_done("a").has_value() == (size > first.size));
    CHECK(store.take_done("b").has_value() == (size == whole.size()));
  }
  CHECK(warnings.empty());

  scratch.write("damaged", "x" + whole);
  map::ResultStore damaged(scratch.work / "damaged", warn);
  CHECK_THAT(warnings.at(0), Contains("1 damaged line"));
  CHECK(!damaged.take_done("a"));
  CHECK(damaged.take_done("b"));

  scratch.write("newer", "{\"version\":2}\n");
  CHECK_THROWS_WITH(map::ResultStore(scratch.work / "newer", warn), Contains("version 2, from a newer zero"));
}

TEST_CASE("a record that repeats gets each of its results once, in order", "[map]") {
  const Scratch scratch;
  {
    map::ResultStore store(scratch.work / "results", {});
    store.add("same", 2, fields_with("third"));
    store.add("same", 1, fields_with("", Exit::setup));
    store.add("same", 0, fields_with("first"));
  }
  map::ResultStore store(scratch.work / "results", {});
  CHECK_THAT(store.line_at(store.take_done("same").value(), 5),
             StartsWith(R"({"index":5,"input":)") && Contains("first"));
  CHECK_THAT(store.line_at(store.take_done("same").value(), 6), Contains("third"));
  CHECK(!store.take_done("same"));
  CHECK(store.failed_before("same", Exit::setup));
  CHECK(!store.failed_before("same", Exit::usage));
}

}  // namespace
}  // namespace zero::test
