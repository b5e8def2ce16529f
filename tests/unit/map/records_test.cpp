#include "map/records.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

Strings records_in(std::string_view input, size_t piece_size = 64 * KiB) {
  map::Records records;
  Strings found;
  while (!records.has_ended()) {
    records.feed(input.substr(0, piece_size));
    input.remove_prefix(std::min(input.size(), piece_size));
    while (std::optional<std::string> record = records.next()) found.push_back(*record);
  }
  return found;
}

TEST_CASE("records are the same however the input is cut into pieces", "[map]") {
  const size_t piece_size = GENERATE(1, 2, 7, 1000);
  CHECK(
      records_in(
          "\xEF\xBB\xBFone\r\n\r\n \t\n  two \r{\"a\": 1}\r{\r\n  \"b\": {\r\n  }\r\n}\r\n[\n  1\n]\n}\nlast",
          piece_size) ==
      Strings{"one", "  two ", "{\"a\": 1}", "{\n  \"b\": {\n  }\n}", "[\n  1\n]", "}", "last"});
  CHECK(records_in("", piece_size).empty());
}

TEST_CASE("input that holds no records is refused by its line", "[map]") {
  CHECK_THROWS_WITH(records_in("a\n\n{\n  \"b\": 1\n"),
                    StartsWith("stdin, line 3: ") && Contains("has no end"));
  CHECK_THROWS_WITH(records_in("a\n{\n  b\n}\n"),
                    StartsWith("stdin, line 2: ") && Contains("not valid JSON"));
  CHECK_THROWS_WITH(records_in(std::string("a\nb\0c", 5)), StartsWith("stdin, line 2: ") && Contains("NUL"));
  CHECK_THROWS_WITH(records_in("a\n\ncaf\xE9\n"), StartsWith("stdin, line 3: ") && Contains("not UTF-8"));
  CHECK_THROWS_WITH(records_in("[\n\"\xFF\"\n]\n"), StartsWith("stdin, line 2: ") && Contains("iconv"));
  const std::string half(map::max_record_size / 2 + 1, 'x');
  CHECK_THROWS_WITH(records_in(concat("a\n", half, half)),
                    StartsWith("stdin, line 2: ") && Contains("limit"));
  CHECK_THROWS_WITH(records_in(concat("[\n", half, "\n", half)),
                    StartsWith("stdin, line 1: ") && Contains("16 MiB"));
}

}  // namespace
}  // namespace zero::test
