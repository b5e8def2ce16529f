#include "shell/parser.hpp"

#include "shell/expansion.hpp"
#include "shell/marks.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

constexpr std::string_view value_of_every_variable = " one  two";

/// "[word]" for each word of a simple command.
std::string show_words(const shell::ShellCommand& command) {
  const shell::Evaluate evaluate = [](const shell::Part&) { return std::string(value_of_every_variable); };
  std::string out;
  for (const shell::ShellWord& word : command.words) {
    for (const std::string& field : shell::expand(word, evaluate)) out += concat("[", field, "]");
  }
  return replace_all(out, shell::mark::star, "*");
}

std::string show(const shell::Script& script) {
  Strings pipelines;
  for (const shell::Pipeline& pipeline : script) {
    Strings commands;
    for (const shell::ShellCommand& command : pipeline)
      commands.push_back(show_words(command) + (command.body ? concat("{", show(*command.body), "}") : ""));
    pipelines.push_back(join(commands, "|"));
  }
  return join(pipelines, ";");
}

TEST_CASE("a script is split into pipelines, commands and blocks", "[shell]") {
  const auto [script, shape] = GENERATE(table<std::string, std::string>({
      {"a b|c |& d && e || f & g\nh", "[a][b]|[c]|[d];[e];[f];[g];[h]"},
      {"a 2>&1 >x b <y &>z 3", "[a][b][3]"},
      {"(a; b) | { c; }", "{[a];[b]}|{[c]}"},
      {"if ! a; then b; elif c; then d; else e; fi | f", "{[a];[b];[c];[d];[e]}|[f]"},
      {"while a; do echo done; done; b", "{[a];[echo][done]};[b]"},
      {"'if' a", "[if][a]"},
      {"f() { a; }; function g { b; }", "[f]{{[a]}};[g]{{[b]}}"},
      {"a <<E | b # c\nd\nE\ne", "[a]|[b];[e]"},
  }));
  CHECK(show(shell::parse(script).value()) == shape);
}

TEST_CASE("words are what bash makes of them", "[shell]") {
  // clang-format off
  const Strings pieces = {
      " ", " ", "\t", "a", "-b", "*", "x#", "=", "é", "''", "\"\"", "'a b'", "'\\'", "'$v\"'", "\"it's\"", "\\ ",
      "\\'", "\\\\", "\\$", "\\\n", "\\;", "${v}", "\"$v\"", "$v/", "\"${v:?}x\"", "\"$\"", "$\"a b\"", "\"(;&|<>\n\"",
      R"("\a\"\\\$\`")", "\"a\\\nb\"", R"($'\t\'\x41\101\u0041\q\\')", R"($'\xg\18')"};
  // clang-format on
  Dice dice(1);
  Strings lines;
  std::string script = concat("set -f; v='", value_of_every_variable, "'\n",
                              "show() { printf '[%s]' show \"$@\"; printf '\\36'; }\n");
  for (int round = 0; round < 1000; ++round) {
    lines.push_back("show " + dice.text(pieces, 1, 8));
    script += lines.back() + "\n\n";
  }
  const Result result = Scratch().run({"bash"}, script);
  const Strings expected = split(result.out, "\36");
  REQUIRE(expected.size() == lines.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    CAPTURE(lines[i]);
    CHECK(show(shell::parse(lines[i]).value()) == expected[i]);
  }
}

TEST_CASE("nesting is read up to a limit", "[shell]") {
  CHECK(shell::parse(std::string(shell::Parser::max_depth - 1, '(')));
  CHECK_FALSE(shell::parse(std::string(shell::Parser::max_depth, '(')));
}

}  // namespace
}  // namespace zero::test
