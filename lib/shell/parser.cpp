#include "shell/parser.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace zero::shell {
namespace {

constexpr std::string_view word_ends = " \t\n;&|()<>";

struct BlockKeywords {
  std::string_view opener;
  std::string_view closer;
};
constexpr std::array<BlockKeywords, 4> blocks{
    {{"{", "}"}, {"if", "fi"}, {"while", "done"}, {"until", "done"}}};
/// These only say when the next command runs.
constexpr std::array<std::string_view, 5> connectives{"then", "elif", "else", "do", "!"};

struct Operator {
  std::string_view text;
  Redirection::Kind kind;
};
/// Each comes before its own prefixes.
constexpr std::array<Operator, 12> redirections{{
    {"<<<", Redirection::Kind::text},
    {"<<-", Redirection::Kind::text},
    {"<<", Redirection::Kind::text},
    {"<>", Redirection::Kind::write},
    {"<&", Redirection::Kind::read},
    {"<", Redirection::Kind::read},
    {"&>>", Redirection::Kind::write},
    {"&>", Redirection::Kind::write},
    {">>", Redirection::Kind::write},
    {">|", Redirection::Kind::write},
    {">&", Redirection::Kind::write},
    {">", Redirection::Kind::write},
}};

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

ShellCommand block(ShellCommand::Kind kind, Script body) {
  return {.kind = kind, .body = std::make_shared<const Script>(std::move(body))};
}

void append(Script& script, Script more) {
  std::ranges::move(more, std::back_inserter(script));
}

}  // namespace

std::optional<Script> parse(std::string_view text) {
  Parser parser(text);
  Script script = parser.script("");
  if (parser.too_deep()) return std::nullopt;
  return script;
}

bool Parser::take(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

bool Parser::at_keyword(std::string_view keyword) const {
  return rest_.starts_with(keyword) &&
         (rest_.size() == keyword.size() || contains(word_ends, rest_.substr(keyword.size(), 1)));
}

bool Parser::take_keyword(std::string_view keyword) {
  return at_keyword(keyword) && take(keyword);
}

bool Parser::take_closer(std::string_view closer) {
  if (rest_.empty()) return true;
  if (closer == ";;") return take(";;&") || take(";;") || take(";&") || at_keyword("esac");
  return closer == ")" ? take(closer) : !closer.empty() && take_keyword(closer);
}

bool Parser::at_word() const {
  return !contains(word_ends, rest_.substr(0, 1)) || rest_.starts_with("<(") || rest_.starts_with(">(");
}

void Parser::skip_blanks() {
  while (take(" ") || take("\t") || take("\\\n")) continue;
  if (rest_.starts_with('#')) rest_.remove_prefix(cut(rest_, '\n').first.size());
}

void Parser::skip_lines() {
  for (skip_blanks(); take("\n"); skip_blanks()) {
    for (const HereDocument& document : std::exchange(awaited_, {})) read_here_document(document);
  }
}

void Parser::descend() {
  if (++depth_ <= max_depth) return;
  too_deep_ = true;
  rest_ = {};
}

Script Parser::script(std::string_view closer) {
  descend();
  Script pipelines;
  for (skip_lines(); !take_closer(closer); skip_lines()) {
    if (std::ranges::any_of(connectives, [&](std::string_view word) { return take_keyword(word); })) continue;
    if (contains(";&|)", rest_.substr(0, 1)) && !rest_.starts_with("&>")) {
      rest_.remove_prefix(1);
    } else {
      pipelines.push_back(pipeline());
    }
  }
  --depth_;
  return pipelines;
}

Pipeline Parser::pipeline() {
  // The keyword `time` can stand before a block. With options it is left to be read as the program.
  if (!rest_.starts_with("time -") && take_keyword("time")) skip_blanks();
  Pipeline commands;
  for (;; skip_lines()) {
    const std::string_view start = rest_;
    commands.push_back(command());
    if (!is_inner_) commands.back().source = start.substr(0, start.size() - rest_.size());
    if (rest_.starts_with("||") || !(take("|&") || take("|"))) return commands;
  }
}

ShellCommand Parser::command() {
  if (take_keyword("function")) {
    skip_blanks();
    return function(word());
  }
  ShellCommand result;
  if (std::optional<Part> sum = arithmetic("((")) {
    result = block(ShellCommand::Kind::group, std::move(sum->script));
  } else if (take("(")) {
    result = block(ShellCommand::Kind::subshell, script(")"));
  } else if (std::optional<Script> body = compound()) {
    result = block(ShellCommand::Kind::group, std::move(*body));
  } else {
    return simple_command();
  }
  for (skip_blanks(); take_redirection(result);) skip_blanks();
  return result;
}

ShellCommand Parser::simple_command() {
  ShellCommand result;
  for (;; skip_blanks()) {
    if (take_redirection(result)) continue;
    if (!at_word()) break;
    result.words.push_back(word());
  }
  if (result.words.size() == 1 && rest_.starts_with('(')) return function(std::move(result.words[0]));
  return result;
}

ShellCommand Parser::function(ShellWord name) {
  descend();
  skip_blanks();
  if (take("(")) words_until(")");
  skip_lines();
  ShellCommand definition = block(ShellCommand::Kind::function, {{command()}});
  definition.words.push_back(std::move(name));
  --depth_;
  return definition;
}

std::optional<Script> Parser::compound() {
  for (const auto& [opener, closer] : blocks) {
    if (take_keyword(opener)) return script(closer);
  }
  if (take_keyword("case")) return case_arms();
  if (take_keyword("[[")) return words_until("]]").script;
  if (!take_keyword("for") && !take_keyword("select")) return std::nullopt;
  // To its variable, a loop does what `read` does.
  skip_blanks();
  ShellCommand read{.words = {{{.kind = Part::Kind::literal, .text = "read"}}, word()}};
  read.words.push_back({words_until("do")});
  Script loop{{std::move(read)}};
  append(loop, script("done"));
  return loop;
}

Script Parser::case_arms() {
  Script arms = words_until("in").script;
  for (skip_lines(); !take_closer("esac"); skip_lines()) {
    take("(");
    append(arms, words_until(")").script);
    append(arms, script(";;"));
  }
  return arms;
}

bool Parser::take_redirection(ShellCommand& command) {
  const std::string_view start = without_leading(rest_, "0123456789");
  if (start.starts_with("<(") || start.starts_with(">(")) return false;
  const auto* found = std::ranges::find_if(
      redirections, [&](const Operator& entry) { return start.starts_with(entry.text); });
  if (found == redirections.end()) return false;
  rest_ = start.substr(found->text.size());
  skip_blanks();
  const bool here_document = found->text == "<<" || found->text == "<<-";
  command.redirections.push_back(
      {found->kind,
       here_document ? expect_here_document(found->text == "<<-") : std::make_shared<ShellWord>(word()),
       found->text == ">&"});
  return true;
}

std::shared_ptr<ShellWord> Parser::expect_here_document(bool strips_tabs) {
  HereDocument document{.expands = true, .strips_tabs = strips_tabs, .body = std::make_shared<ShellWord>()};
  for (const Part& part : word()) {
    document.delimiter += part.text;
    document.expands &= !part.quoted;
  }
  awaited_.push_back(std::move(document));
  return awaited_.back().body;
}

void Parser::read_here_document(const HereDocument& document) {
  std::string text;
  while (!rest_.empty()) {
    const std::string_view line = without_leading(take_line(rest_), document.strips_tabs ? "\t" : "");
    if (cut(line, '\n').first == document.delimiter) break;
    text += line;
  }
  *document.body = document.expands ? expanding_text(text)
                                    : ShellWord{{.kind = Part::Kind::literal, .quoted = true, .text = text}};
}

}  // namespace zero::shell
