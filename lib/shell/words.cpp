#include <algorithm>

#include "base/text.hpp"
#include "shell/parser.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

void add_literal(ShellWord& word, std::string_view text, bool quoted) {
  if (word.empty() || word.back().kind != Part::Kind::literal || word.back().quoted != quoted)
    word.push_back({.kind = Part::Kind::literal, .quoted = quoted});
  word.back().text += text;
}

std::string_view take_bytes(std::string_view& text, size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes the text up to `quote`, and the quote. A backslash keeps the next byte from ending it.
std::string_view take_escaped_until(std::string_view& text, char quote) {
  size_t size = 0;
  while (size < text.size() && text[size] != quote) size += text[size] == '\\' ? 2 : 1;
  const std::string_view taken = take_bytes(text, size);
  take_bytes(text, 1);
  return taken;
}

std::string_view take_variable_name(std::string_view& text) {
  const bool special = contains("0123456789@*#?$!-", text.substr(0, 1));
  return take_bytes(text, special ? 1 : name_size(text));
}

/// A value that we don't work out. Its words become arguments of `:`, so that their substitutions are seen.
Part opaque(std::vector<ShellWord> words) {
  words.insert(words.begin(), {{.kind = Part::Kind::literal, .text = ":"}});
  Part part{.kind = Part::Kind::opaque};
  part.script.emplace_back().push_back({.words = std::move(words)});
  return part;
}

bool ends_unquoted_in(const ShellWord& word, std::string_view characters) {
  return !word.empty() && word.back().kind == Part::Kind::literal && !word.back().quoted &&
         characters.find(word.back().text.back()) != std::string_view::npos;
}

}  // namespace

ShellWord Parser::word() {
  ShellWord parts;
  while (true) {
    const bool tilde_expands = parts.empty() || (parts.size() == 1 && ends_unquoted_in(parts, "="));
    if (tilde_expands && (at_keyword("~") || rest_.starts_with("~/"))) {
      take("~");
      parts.push_back({.kind = Part::Kind::variable, .quoted = true, .text = "HOME"});
    } else if (take("<(") || take(">(")) {
      parts.push_back({.kind = Part::Kind::pipe, .script = script(")")});
    } else if (ends_unquoted_in(parts, "=?*+@!") && take("(")) {  // an array or an extended pattern
      parts.push_back(words_until(")"));
    } else if (at_word()) {
      add_unquoted(parts);
    } else {
      return parts;
    }
  }
}

Part Parser::words_until(std::string_view closer) {
  descend();
  std::vector<ShellWord> words;
  for (skip_lines(); !take_closer(closer); skip_lines()) {
    if (at_word()) {
      words.push_back(word());
    } else {
      rest_.remove_prefix(1);
    }
  }
  --depth_;
  return opaque(std::move(words));
}

void Parser::add_unquoted(ShellWord& word) {
  if (take("\\\n")) return;
  if (take("\\")) {
    add_literal(word, take_bytes(rest_, 1), true);
  } else if (take("'")) {
    add_literal(word, take_bytes(rest_, rest_.find('\'')), true);
    take("'");
  } else if (take("$'")) {
    add_literal(word, unescape(take_escaped_until(rest_, '\'')), true);
  } else if (take("\"") || take("$\"")) {
    add_expanding_text(word, "\"");
  } else if (!add_expansion(word, false)) {
    add_literal(word, take_bytes(rest_, 1), false);
  }
}

void Parser::add_expanding_text(ShellWord& word, std::string_view closer) {
  add_literal(word, "", true);
  while (!rest_.empty() && (closer.empty() || !take(closer))) {
    if (take("\\\n") || add_expansion(word, true)) continue;
    const std::string_view next = rest_.substr(1, 1);
    if (!next.empty() && (contains("$`\\", next) || next == closer)) take("\\");
    add_literal(word, take_bytes(rest_, 1), true);
  }
}

ShellWord Parser::expanding_text(std::string_view text) {
  return parse_inner(text, [](Parser& inner) {
    ShellWord parts;
    inner.add_expanding_text(parts, "");
    return parts;
  });
}

bool Parser::add_expansion(ShellWord& word, bool quoted) {
  if (!rest_.starts_with('$') && !rest_.starts_with('`')) return false;
  if (std::optional<Part> sum = arithmetic("$((")) {
    word.push_back(std::move(*sum));
  } else if (take("$(")) {
    word.push_back({.kind = Part::Kind::output, .quoted = quoted, .script = script(")")});
  } else if (take("`")) {
    word.push_back({.kind = Part::Kind::output, .quoted = quoted, .script = backticks()});
  } else if (take("${")) {
    add_braced_variable(word, quoted);
  } else {
    take("$");
    const std::string name(take_variable_name(rest_));
    if (name.empty()) add_literal(word, "$", quoted);
    if (!name.empty()) word.push_back({.kind = Part::Kind::variable, .quoted = quoted, .text = name});
  }
  return true;
}

void Parser::add_braced_variable(ShellWord& word, bool quoted) {
  descend();
  const std::string name(take_variable_name(rest_));
  // ${name:?message} is the careful way to write $name.
  const bool keeps_value = rest_.starts_with('}') || rest_.starts_with(":?") || rest_.starts_with('?');
  std::vector<ShellWord> edit(1);
  while (!rest_.empty() && !take("}")) {
    // Within double quotes, an apostrophe here is only an apostrophe.
    if (!quoted || !take("'")) add_unquoted(edit[0]);
  }
  word.push_back(keeps_value ? Part{.kind = Part::Kind::variable, .quoted = quoted, .text = name}
                             : opaque(std::move(edit)));
  --depth_;
}

std::optional<Part> Parser::arithmetic(std::string_view opener) {
  // Only its end tells arithmetic from two subshells. A bound on looking ahead keeps parsing linear.
  constexpr size_t longest = 256;
  if (!rest_.starts_with(opener)) return std::nullopt;
  const std::string_view ahead = rest_.substr(opener.size(), longest);
  size_t size = 0;
  for (int open = 0; size < ahead.size() && (open > 0 || ahead[size] != ')'); ++size)
    open += (ahead[size] == '(') - (ahead[size] == ')');
  if (!ahead.substr(size).starts_with("))")) return std::nullopt;
  rest_.remove_prefix(opener.size() + size + 2);
  return opaque({expanding_text(ahead.substr(0, size))});
}

Script Parser::backticks() {
  std::string text;
  for (std::string_view escaped = take_escaped_until(rest_, '`'); !escaped.empty();) {
    if (escaped.size() > 1 && escaped[0] == '\\' && contains("$`\\", escaped.substr(1, 1)))
      escaped.remove_prefix(1);
    text += take_bytes(escaped, 1);
  }
  return parse_inner(text, [](Parser& inner) { return inner.script(""); });
}

}  // namespace zero::shell
