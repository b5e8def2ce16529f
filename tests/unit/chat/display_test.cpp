#include "base/utf8.hpp"
#include "chat/completion.hpp"
#include "chat/editor.hpp"
#include "chat/markdown.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

Strings rendered(std::string_view text, size_t columns, size_t piece = npos) {
  chat::Markdown markdown(true);
  Strings rows;
  for (; !text.empty(); text.remove_prefix(std::min(piece, text.size())))
    std::ranges::move(markdown.feed(text.substr(0, piece), columns), std::back_inserter(rows));
  std::ranges::move(markdown.rest(columns), std::back_inserter(rows));
  return rows;
}

chat::LineEditor typed(std::string_view bytes) {
  chat::LineEditor editor;
  chat::KeyReader keys;
  for (const char byte : bytes) {
    keys.feed({&byte, 1});
    while (const std::optional<chat::KeyPress> key = keys.next()) {
      if (key->kind == chat::KeyPress::Kind::enter) editor.take();
      editor.press(*key);
    }
  }
  return editor;
}

TEST_CASE("Markdown is laid out in 20 columns", "[chat]") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"# Title\n\n\nSome **bold** and `a*b*c` words, wrapped.",
       "Title\n\nSome bold and a*b*c\nwords, wrapped."},
      {"- one two three four five\n  10. six seven eight nine",
       "• one two three four\n  five\n  10. six seven\n      eight nine"},
      {"> one two three four five", "│ one two three four\n│ five"},
      {"```c\n    call(*one*, two, three);\n\n```\n*a*",
       "```c\n    call(*one*, two,\n     three);\n\n```\na"},
      {"````\n```\n# x\n````", "````\n```\n# x\n````"},
      {"a\r\n---\r\nb", "a\n────────────────────\nb"},
      {"[here](http://a.b)", "here (http://a.b)"},
      {"| a | 名前 |\n|--|--|\n| one | x\\|y |", "a    名前\none  x|y"},
      {"|a|b|\n|one two three|four five six|", "a          b\none two    four five\nthree      six"},
      {"一二三四五六七八九十。一", "一二三四五六七八九\n十。一"},
      {"\x1b[2J &#27;[1m \u202e", "\\x1b[2J \\x1b[1m\n\\u202e"},
  }));
  CHECK(chat::unpainted(join(rendered(text, 20), "\n")) == expected);
}

TEST_CASE("only a diff is coloured as one", "[chat]") {
  const std::string red = "\x1b[31m";
  CHECK_THAT(join(rendered("---\n- item\n```\n---\n-x\n```", 40), "\n"), !Contains(red));
  CHECK(rendered("```diff\n-x\n```", 40)[1] == chat::paint("-x", chat::ink::red));
  const Strings rows =
      chat::diff_rows("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- gone\n+new\n", 40);
  CHECK_THAT(rows[1], !Contains(red));
  CHECK(rows[4] == chat::paint("--- gone", chat::ink::red));
  CHECK(rows[5] == chat::paint("+new", chat::ink::green));
}

TEST_CASE("rows fit, and don't depend on how the text arrives", "[chat]") {
  const Strings pieces{"word ",  "a few more words ",
                       "漢字",   "👩‍👩‍👧",
                       "❤️", "e\u0301",
                       "\n",     "**",
                       "`",      "\n```\n",
                       "\n- ",   "\n> ",
                       "\t",     "\n| a | b |",
                       "    ",   "\x1b",
                       "\xff",   std::string(300, 'x')};
  Dice dice(8);
  for (int round = 0; round < 60; ++round) {
    const std::string text = dice.text(pieces, 1, 60);
    const size_t columns = 20 + dice.below(40);
    INFO(text);
    const Strings rows = rendered(text, columns);
    REQUIRE(rows == rendered(text, columns, 1 + dice.below(7)));
    for (const std::string& row : rows) REQUIRE((chat::cells_of(row) <= columns && utf8::is_valid(row)));
  }
}

TEST_CASE("what is held back stays short, however long the line", "[chat]") {
  const std::string piece = GENERATE("word ", "x", "漢", "**open `open ", "| ");
  chat::Markdown markdown(true);
  for (int i = 0; i < 6000; ++i) markdown.feed(piece, 80);
  CHECK(markdown.rest(80).size() < 30);
}

TEST_CASE("keys edit the line", "[chat]") {
  const auto [keys, expected] = GENERATE(table<std::string, std::string>({
      {"ac\033[Db", "abc"},
      {"a🇯🇵e\u0301漢\177\177\177", "a"},
      {"one two\027\001\031 ", "two one "},
      {"one two\033b\013\033[H\033[3~", "ne "},
      {"\033[200~a\r\nb\rc\t\003\033[201~", "a\nb\nc\t\003"},
      {"abc\033\rd\033[AX\033[BY", "aXbc\ndY"},
      {"one\rtwo\r\033[A\033[A\033[A", "one"},
      {"one\rdraft\033[A\033[B\033[B", "draft"},
      {"a\033[99;5~\033OPb", "ab"},
  }));
  CHECK(typed(keys).text() == expected);
}

TEST_CASE("the editor wraps by cells", "[chat]") {
  chat::LiveRows live;
  typed("漢字漢字漢字\033[D").draw("> ", 11, live);
  CHECK(live.rows == Strings{"> 漢字漢字", "  漢字"});
  CHECK(live.cursor_row == 1);
  CHECK(live.before_cursor == "  漢");
}

TEST_CASE("a path is completed as far as it is certain", "[chat]") {
  const Scratch scratch;
  for (const char* path : {"src/main.c", "src/make.c", "src/.hidden", "あ1", "い2"}) scratch.write(path, "");
  const auto completed = [&](std::string_view word) {
    return chat::complete_path(word, scratch.work, scratch.work);
  };
  CHECK(completed("s").addition == "rc/");
  CHECK(completed("src/").addition == "ma");
  CHECK(completed("~/src/mai").addition == "n.c ");
  CHECK(completed("src/ma").choices == Strings{"main.c", "make.c"});
  CHECK(completed("absent/").choices.empty());
  CHECK(chat::complete_from("", {"あ1", "い2"}).addition.empty());
}

}  // namespace
}  // namespace zero::test
