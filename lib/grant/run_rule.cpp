#include "grant/run_rule.hpp"

#include <boost/tokenizer.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "base/regex.hpp"
#include "base/wildcard.hpp"

namespace zero::grant {
namespace {

Strings words_of_rule(const std::string& text) {
  try {
    const boost::tokenizer<boost::escaped_list_separator<char>> tokens(text, {"\\", " \t", "\"'"});
    Strings words(tokens.begin(), tokens.end());
    std::erase(words, "");
    return words;
  } catch (const boost::escaped_list_error&) {
    throw Error(Exit::usage, "a backslash may stand only before a space, a quote or another backslash");
  }
}

bool fits_word(const std::string& pattern, const std::string& word) {
  if (!contains(pattern, "*")) return pattern == word;
  std::string only_stars;
  for (const char c : pattern)
    only_stars += c == '[' || c == '?' ? concat("[", c, "]") : c == '\\' ? "\\\\" : concat(c);
  return wildcard_match(only_stars, word);
}

bool fits_word_safely(const std::string& pattern, const std::string& word) {
  const bool climbs = std::ranges::count(split(word, "/="), "..") > 0;
  return pattern == word ||
         (fits_word(pattern, word) && !climbs && (pattern.starts_with('-') || !word.starts_with('-')));
}

}  // namespace

RunRule::RunRule(std::string text) : text_(std::move(text)), words_(words_of_rule(text_)) {
  // A rule that was copied from a web page would match nothing, and so forbid nothing.
  if (Regex(
          R"([\x00-\x08\x0a-\x1f\x7f\x{a0}\x{2000}-\x{200b}\x{2010}-\x{2015}\x{2018}-\x{201f}\x{202f}\x{feff}])")
          .found_in(text_))
    throw Error(Exit::usage,
                "it holds a control character, or a typographic space, dash or quote; type it again");
  if (words_.empty() || contains(program(), "*") || contains(program(), "=") ||
      (contains(program(), "/") && !program().starts_with('/')))
    throw Error(Exit::usage, "it must start with a program's name, or its absolute path");
  for (const std::string& word : words_) {
    static const Regex shell_syntax(R"(^(\d?[<>]\S*|~/\S*|\$\{?[A-Za-z_]\S*|\S*;)$)");
    if (is_one_of(word, "| || && &") || (word.find_first_of("<>~$;") != npos && shell_syntax.found_in(word)))
      throw Error(Exit::usage, concat("it names one program and its arguments, and no shell reads it, so ",
                                      word, " has no place in it"));
  }
}

RunRule::Arguments RunRule::patterns() const {
  return Arguments(words_).subspan(1, words_.size() - (is_open_ended() ? 2 : 1));
}

bool RunRule::matches(Arguments arguments) const {
  const Arguments wanted = patterns();
  if (arguments.size() < wanted.size() || (arguments.size() > wanted.size() && !is_open_ended()))
    return false;
  return std::ranges::equal(wanted, arguments.first(wanted.size()), fits_word_safely);
}

bool RunRule::matches_script(const std::string& script) const {
  try {
    const RunRule spelled(script);
    return name() == spelled.name() && script.find_first_of("*;&|<>$`()\n") == npos &&
           matches(Arguments(spelled.words_).subspan(1));
  } catch (const Error&) {
    return false;
  }
}

bool RunRule::catches(Arguments arguments) const {
  const Arguments wanted = patterns();
  // reached[n] says whether the arguments so far can stand for the first n patterns.
  std::vector<bool> reached(wanted.size() + 1);
  reached[0] = true;
  for (size_t at = 0; at < arguments.size() && !reached.back(); ++at) {
    const bool may_be_option =
        arguments[at].starts_with('-') || (at > 0 && arguments[at - 1].starts_with('-'));
    for (size_t n = reached.size(); n-- > 0;) {
      // An option that the rule names may come after operands too.
      const bool may_skip = may_be_option || (n < wanted.size() && wanted[n].starts_with('-'));
      reached[n] =
          (reached[n] && may_skip) || (n > 0 && reached[n - 1] && fits_word(wanted[n - 1], arguments[at]));
    }
  }
  return reached.back();
}

bool RunRule::catches_anywhere(Arguments arguments) const {
  Arguments wanted = patterns();
  for (const std::string& argument : arguments) {
    if (!wanted.empty() && fits_word(wanted.front(), argument)) wanted = wanted.subspan(1);
  }
  return wanted.empty();
}

bool RunRule::covers(const RunRule& other) const {
  return program() == other.program() && matches(other.patterns()) &&
         (is_open_ended() || !other.is_open_ended());
}

}  // namespace zero::grant
