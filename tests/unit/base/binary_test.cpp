#include "base/binary.hpp"

#include <random>

#include "base/utf8.hpp"
#include "support/check.hpp"
#include "support/scratch.hpp"

namespace zero::test {
namespace {

TEST_CASE("what real programs write is known for binary or for text", "[binary]") {
  const auto [script, name] = GENERATE(table<std::string, std::string>({
      {"seq 9 | gzip", "gzip data"},
      {"seq 9 > f; tar c f", "a tar archive"},
      {"cat /bin/sh", "an ELF binary"},
      {"seq 9000 | gzip | tail -c +20", "binary data"},
      {"echo text | iconv -t UTF-32", "UTF-32"},
      {"echo text | iconv -t UTF-32BE", "probably UTF-32"},
      {"echo 'ошибка диска' | iconv -f UTF-8 -t UTF-16LE", "probably UTF-16"},
      {"echo 'ошибка диска' | iconv -f UTF-8 -t CP1251", ""},
      {"touch one two three; find . -print0", ""},
      {R"(printf '8=FIX.4.2\0019=65\00135=A\00149=X\001\n')", ""},
      {R"(printf '\033[31mred\033[0m\a\b\b\f\xff\n')", ""},
      {"head -c 9000 /dev/zero; seq 9", ""},
      {"true", ""},
  }));
  INFO(script);
  CHECK(binary_format_of(Scratch().shell(script).out).value_or(BinaryFormat()).name == name);
}

TEST_CASE("a stream is judged by its start, however that is cut", "[binary]") {
  std::string passed;
  TextOnly text("stdin", [&](std::string_view bytes) { passed += bytes; });
  for (const char* piece : {"\x1f", "\x8b", "more"}) text.add(piece);
  CHECK_THROWS_WITH(text.finish(), Contains("stdin is gzip data"));
  CHECK(passed.empty());
}

TEST_CASE("stray bytes are escaped alike however a stream is cut", "[binary]") {
  using namespace std::string_literals;
  CHECK(utf8::escaped("é\xe9\0\xe6\x97"s) == R"(é\xe9\x00\xe6\x97)");
  const Strings atoms{
      "a", "\n", "é", "日", "👩", "\xff", "\xe6", "\x97", "\0"s, std::string(20, '\0'), std::string(40, 'x')};
  std::mt19937 random(GENERATE(1, 2, 3));
  for (int round = 0; round < 200; ++round) {
    std::string bytes;
    for (size_t count = random() % 30; count > 0; --count) bytes += atoms[random() % atoms.size()];
    utf8::Escaper escaper;
    std::string text;
    for (size_t at = 0, size = 0; at < bytes.size(); at += size)
      text += escaper.feed(bytes.substr(at, size = random() % 6));
    text += escaper.finish();
    REQUIRE(text == utf8::escaped(bytes));
    REQUIRE((utf8::is_valid(text) && text.find('\0') == npos));
    REQUIRE(escaper.first_stray_line() == utf8::first_stray_line(bytes));
  }
}

}  // namespace
}  // namespace zero::test
