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
  try {
    return po::command_line_parser(words).options(known).style(style).run().options;
  } catch (const po::unknown_option& error) {
    throw Error(Exit::usage, unknown_option(syntax, error.get_option_name()));
  } catch (const po::error& error) {
    throw Error(Exit::usage, error.what());
  }
}

bool may_repeat(const Syntax& syntax, std::string_view name) {
  const auto option = std::ranges::find(syntax.options, name, &Option::name);
  return option == syntax.options.end() || option->may_repeat();
}

}  // namespace

Arguments::Arguments(const Syntax& syntax, const Strings& words) {
  for (const po::option& given : parse(syntax, words)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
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

std::string Arguments::day(std::string_view option) const {
  const auto parse_day = [](const std::string& text) {
    return os::parse_rfc3339(text + "T00:00:00Z") ? std::optional(text) : std::nullopt;
  };
  return parsed(option, parse_day, "a day such as 2026-12-31").value_or("");
}

void Arguments::reject(std::string_view option, std::string_view expected) const {
  throw Error(Exit::usage,
              concat("--", option, " takes ", expected, ", not '", value(option).value_or(""), "'"));
}

}  // namespace zero::cmd
