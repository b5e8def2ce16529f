#include "base/json_edit.hpp"

#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

std::string random_object(Dice& dice, int depth) {
  const auto filler = [&] { return dice.text({" ", "\n", "\r\n", "/* }, */", "// \"a\": {\n"}, 0, 2); };
  Strings members;
  for (size_t count = dice.below(4); count > 0; --count) {
    const std::string value = depth > 0 && dice.one_in(2)
                                  ? random_object(dice, depth - 1)
                                  : dice.text({"1", "null", R"("}\\")", R"(["\"", {}])"}, 1, 1);
    members.push_back(concat(filler(), dice.text({R"("a")", R"("b")", R"("\u0061")"}, 1, 1), filler(), ":",
                             filler(), value, filler()));
  }
  return concat("{", join(members, ","), filler(), "}");
}

TEST_CASE("an edit of JSON with comments changes just the member that it names", "[base]") {
  const auto read = [](const std::string& text) { return json::parse(text, json::Comments::allowed); };
  Dice dice(7);
  for (int round = 0; round < 500; ++round) {
    const std::string text = random_object(dice, 2);
    INFO(text);
    Json wanted = read(text);
    if (json::member(wanted, "a").is_object()) wanted["a"].erase("b");
    REQUIRE(read(json::without_member(text, {"a", "b"})) == wanted);
    if (!wanted["a"].is_object()) wanted["a"] = nullptr;
    wanted["a"]["b"] = "x\ny";
    REQUIRE(read(json::with_member(text, {"a", "b"}, "x\ny")) == wanted);
  }
  CHECK(json::with_member("{}\n", {"a", "b"}, 1) == "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n");
}

}  // namespace
}  // namespace zero::test
