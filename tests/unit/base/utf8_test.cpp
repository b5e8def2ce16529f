#include "base/utf8.hpp"

#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

const Strings characters = {"a", " ", "é", "日", "😀", "\n", "\r", "\x1B", "\xC2\x9B"};

TEST_CASE("each byte outside a character is replaced", "[utf8]") {
  CHECK(utf8::is_valid("aé日😀"));
  CHECK_FALSE(utf8::is_valid(GENERATE("\x80", "\xC0\xAF", "\xE6\x97", "\xED\xA0\x80", "\xF4\x90\x80\x80")));
  CHECK(utf8::repair("a\xE6\x97z\xFF") == "a\uFFFD\uFFFDz\uFFFD");
  CHECK(utf8::without_bom(concat(utf8::bom, "a")) == "a");
}

TEST_CASE("a cut keeps all the whole characters that fit", "[utf8]") {
  CHECK(utf8::head("a😀", 4) == "a");
  CHECK(utf8::tail("😀é", 5) == "é");
  Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    const std::string text = dice.text(characters, 0, 8);
    const size_t size = dice.below(text.size() + 1);
    for (const std::string_view part : {utf8::head(text, size), utf8::tail(text, size)}) {
      CAPTURE(text, size);
      CHECK((utf8::is_valid(part) && part.size() <= size && part.size() + 3 >= size));
    }
  }
}

TEST_CASE("names that look alike fold alike", "[utf8]") {
  CHECK(utf8::fold("É") == utf8::fold("e\u0301"));
  CHECK(utf8::fold(GENERATE(".KEY", ".\u212Aey", "．ｋｅｙ", ".k\u200Dey")) == ".key");
  CHECK(utf8::fold("A\xFF") == "a\uFFFD");
}

TEST_CASE("control characters are made visible", "[utf8]") {
  CHECK(utf8::printable("a\x1B[2J\t\r\n\r\xC2\x9B\x7F\xFF") == "a\\x1b[2J\t\n\\x0d\\x9b\\x7f\uFFFD");
}

TEST_CASE("a line's budget is in cells", "[utf8]") {
  CHECK(utf8::width("a日e\u0301") == 4);
  CHECK(utf8::one_line(" a\n\tb ", 3) == "a b");
  CHECK(utf8::one_line("日本語", 5) == "日本…");
  Strings pieces = characters;
  pieces.insert(pieces.end(), {"\xFF", "\xE6"});
  Dice dice(2);
  for (int round = 0; round < 300; ++round) {
    const size_t cells = dice.below(12);
    const std::string line = utf8::one_line(dice.text(pieces, 0, 12), cells);
    CAPTURE(line, cells);
    CHECK((utf8::width(line) <= cells && utf8::printable(line) == line && !contains(line, "\n")));
  }
}

}  // namespace
}  // namespace zero::test
