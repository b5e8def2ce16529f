#include "options.hpp"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "os/clock.hpp"

namespace zero::cmd {
namespace {

namespace po = boost::program_options;

std::vector<Option> options_of(const Syntax& syntax) {
  std::vector<Option> options(syntax.options.begin(), syntax.options.end());
  std::ranges::copy_if(syntax.borrowed, std::back_inserter(options), [&](const Option& option) {
    return std::ranges::find(syntax.options, option.name, &Option::name) == syntax.options.end();
  });
  options.push_back(help_option);
  return options;
}

std::string unknown_option(const Syntax& syntax, std::string_view given) {
  const std::string_view flag = cut(given, '=').first;
  for (const auto& [name, instead] : syntax.lacking) {
    if (flag == name) return concat(flag, " is an option of the Go program that this zero lacks; ", instead);
  }
  Strings known;
  for (const Option& option : options_of(syntax)) known.push_back(concat("--", option.name));
  const std::string hint = spelling_hint(flag, known);
  return concat("unknown option '", flag, "'", hint.empty() ? "; see --help, or put -- before text" : hint);
}

constexpr std::string_view blanks = " \t\r\n";

std::string_view first_token(std::string_view word) {
  return word.substr(0, word.find_first_of(blanks));
}

/// Whether a word that starts with a dash is text, such as "- buy milk" or "--help is broken". An option has
/// blanks only in a value, as in --system="be brief" or -p"be brief".
bool is_prose(const Syntax& syntax, std::string_view word) {
  const std::string_view token = first_token(word);
  if (!word.starts_with('-') || token == word) return false;
  if (token.starts_with("--")) return !contains(token, "=");
  const std::vector<Option> options = options_of(syntax);
  for (size_t at = 1; at + 1 < token.size(); ++at) {
    const auto option = std::ranges::find(options, token[at], &Option::letter);
    if (option == options.end()) break;
    if (!option->value.empty()) return false;
  }
  return true;
}

/// A script that quotes "$FLAGS" hands over "--deny bash" as one word, which must not pass for text.
void refuse_quoted_options(const Syntax& syntax, std::string_view operand, bool is_only_operand) {
  const std::string_view token = first_token(operand);
  const auto is_named = [&](const Option& option) {
    return token == concat("--", option.name) || token == concat("-", option.letter);
  };
  const Strings tokens = split(operand, blanks);
  const auto dashed =
      std::ranges::count_if(tokens, [](const std::string& one) { return one.starts_with('-'); });
  const bool is_sentence = is_only_operand && std::cmp_greater(tokens.size(), 2 * dashed);
  if (!is_sentence && std::ranges::any_of(options_of(syntax), is_named)) {
    throw Error(Exit::usage, concat("'", token,
                                    "' and what follows it are quoted as one word; give them apart, "
                                    "or put -- before text"));
  }
}

std::vector<po::option> parse(const Syntax& syntax, const Strings& words) {
  po::options_description known;
  for (const Option& option : options_of(syntax)) {
    const std::string names =
        option.letter ? concat(option.name, ",", option.letter) : std::string(option.name);
    if (option.may_lack_value()) {
      known.add_options()(names.c_str(), po::value<std::string>()->implicit_value(""));
    } else {
      known.add_options()(names.c_str(), new po::untyped_value(option.value.empty()));
    }
  }
  constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const auto take_prose = [&](Strings& rest) -> std::vector<po::option> {
    if (!is_prose(syntax, rest.front())) return {};
    po::option operand("", {rest.front()});
    operand.original_tokens = operand.value;
    rest.erase(rest.begin());
    return {operand};
  };
  try {
    return po::command_line_parser(words)
        .options(known)
        .style(style)
        .extra_style_parser(take_prose)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    throw Error(Exit::usage, unknown_option(syntax, error.get_option_name()));
  } catch (const po::error& error) {
    throw Error(Exit::usage, error.what());
  }
}

bool may_repeat(const Syntax& syntax, std::string_view name) {
  const std::vector<Option> options = options_of(syntax);
  const auto option = std::ranges::find(options, name, &Option::name);
  return option == options.end() || option->may_repeat();
}

}  // namespace

std::optional<std::string> value_despite_faults(const Syntax& syntax, const Strings& words,
                                                std::string_view option) {
  std::optional<std::string> value;
  const auto takes = [&](const Strings& some) {
    try {
      for (const po::option& given : parse(syntax, some)) {
        if (given.string_key == option && !given.value.empty()) value = given.value.front();
      }
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  for (size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    if (!words[at].starts_with('-') || takes({words[at]}) || at + 1 == words.size()) continue;
    if (takes({words[at], words[at + 1]})) ++at;
  }
  return value;
}

Arguments::Arguments(const Syntax& syntax, const Strings& words)
    : has_separator_(std::ranges::count(words, "--") > 0) {
  for (const po::option& given : parse(syntax, words)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    in_order_.push_back({given.position_key >= 0 ? "" : given.string_key, value});
    if (given.position_key >= 0) {
      if (operands_.size() == syntax.operands.most)
        throw Error(Exit::usage, concat("unexpected argument '", value, "'; see --help"));
      operands_.push_back(value);
      continue;
    }
    if (has(given.string_key) && !may_repeat(syntax, given.string_key)) {
      throw Error(Exit::usage, concat("--", given.string_key, " is given twice"));
    }
    values_[given.string_key].push_back(value);
  }
  if (has("help")) return;
  const auto separator = std::ranges::find(words, "--");
  const size_t quoted = has_separator_ ? words.end() - separator - 1 : 0;
  for (size_t i = 0; i + quoted < operands_.size(); ++i)
    refuse_quoted_options(syntax, operands_[i], operands_.size() == 1 && !has("prompt"));
  if (operands_.size() < syntax.operands.least) {
    throw Error(Exit::usage, concat("an argument is missing; usage: zero ", cut(syntax.usage, '\n').first));
  }
  check_combinations(syntax);
}

void Arguments::check_combinations(const Syntax& syntax) const {
  for (const auto& [one, other] : syntax.conflicts) {
    if (has(one) && has(other)) throw Error(Exit::usage, concat("--", other, " cannot be used with --", one));
  }
  for (const auto& [one, needed] : syntax.prerequisites) {
    if (has(one) && !has(needed)) throw Error(Exit::usage, concat("--", one, " needs --", needed));
  }
}

std::optional<std::string> Arguments::value(std::string_view option) const {
  return has(option) ? std::optional(values(option).front()) : std::nullopt;
}

Strings Arguments::values(std::string_view option) const {
  const auto found = values_.find(option);
  return found == values_.end() ? Strings() : found->second;
}

std::vector<Path> Arguments::paths(std::string_view option) const {
  const Strings given = values(option);
  return {given.begin(), given.end()};
}

Strings Arguments::passed_on(std::span<const Option> among) const {
  Strings words;
  for (const Option& option : among) {
    for (const std::string& value : values(option.name)) {
      if (value.empty() && !option.value.empty() && !option.may_lack_value())
        throw Error(Exit::usage, concat("--", option.name, " is empty"));
      words.push_back(concat("--", option.name, value.empty() ? "" : "=", value));
    }
  }
  return words;
}

std::optional<int64_t> Arguments::count(std::string_view option, int64_t least) const {
  const auto parse_bounded = [&](const std::string& text) {
    const std::optional<int64_t> number = parse_count(text);
    return number >= least ? number : std::nullopt;
  };
  return parsed(option, parse_bounded, concat("a whole number from ", least, " up"));
}

std::optional<Duration> Arguments::duration(std::string_view option) const {
  return parsed(option, parse_duration, "a duration such as 90s, 15m or 1h");
}

std::string Arguments::day_or_time(std::string_view option) const {
  const auto parse_time = [](const std::string& text) -> std::optional<std::string> {
    if (is_one_of(text, "today yesterday"))
      return os::format_time(os::now() - (text == "today" ? 0h : 24h), "%F");
    if (os::parse_rfc3339(text + "T00:00:00Z")) return text;
    const auto since_epoch = duration_cast<Duration>(os::now().time_since_epoch());
    const std::optional<Duration> age = parse_age(text);
    const std::optional<os::Time> time =
        age ? os::now() - std::min(*age, since_epoch) : os::parse_rfc3339(text);
    return time ? std::optional(os::rfc3339(*time)) : std::nullopt;
  };
  return parsed(option, parse_time,
                "a day such as 2026-12-31, today or yesterday, a time in RFC 3339, or an age such as 12h")
      .value_or("");
}

void Arguments::reject(std::string_view option, std::string_view expected) const {
  throw Error(Exit::usage,
              concat("--", option, " takes ", expected, ", not '", value(option).value_or(""), "'"));
}

}  // namespace zero::cmd
