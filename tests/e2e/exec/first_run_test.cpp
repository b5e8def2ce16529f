#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

TEST_CASE("a task with piped input and a tool call is answered in each API", "[exec]") {
  const Api api = GENERATE(from_range(all_apis));
  INFO(name_of(api));
  const Stage stage(
      {plays({.text = "Looking.", .calls = {{"read_file", R"({"path": "notes"})"}}, .reasoning = "hm"}),
       says("It says héllo.")},
      api);
  stage.write("notes", "héllo\n");
  const Result result = stage.exec({"what is in notes?"}, "piped\n");
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.out == "It says héllo.\n");
  CHECK(result.err.empty());
  CHECK(stage.model.seen(1).user == Strings{"what is in notes?\n\n<stdin>\npiped\n</stdin>"});
  CHECK(stage.model.seen(1).results == Strings{"1\théllo\n"});
}

}  // namespace
}  // namespace zero::test
