#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::cmd {

enum class HintKind { nothing, words, files, directories, sessions, jobs };

/// What a shell offers when it completes a value.
struct ValueHint {
  constexpr ValueHint(HintKind offered = HintKind::nothing) : kind(offered) {}
  constexpr ValueHint(const char* choices) : kind(HintKind::words), words(choices) {}

  HintKind kind;
  std::string_view words;  ///< with spaces between
};

/// A row of a command's table of options. Parsing, help and completions all come from the table.
struct Option {
  std::string_view name;  ///< without dashes
  char letter;            ///< 0 for none
  /// What help calls the value; empty for a switch. It ends in "..." if the option may repeat, and is in
  /// brackets if the value may be left out.
  std::string_view value;
  std::string_view help;
  ValueHint offer = {};       ///< not needed for a value that is called FILE or DIR
  bool is_inherited = false;  ///< an option of `exec` that every agent started by the run gets too

  bool may_repeat() const { return value.empty() || value.ends_with("..."); }
  bool may_lack_value() const { return value.starts_with('['); }
};

struct Operands {
  size_t least = 0;
  size_t most = 0;
  ValueHint offer = {};
};
constexpr Operands any_operands{0, SIZE_MAX};
constexpr Operands any_files{0, SIZE_MAX, HintKind::files};

using NamePair = std::pair<std::string_view, std::string_view>;

struct Syntax {
  std::string_view usage;  ///< one form a line, each starting after "zero "
  std::string_view description;
  std::span<const Option> options;
  std::string_view examples;
  Operands operands;
  std::span<const NamePair> conflicts;      ///< options that can't be used together
  std::span<const NamePair> prerequisites;  ///< an option, and one that it needs
  /// Options of the Go program that we lack, refused by name, each with what to do in its place.
  std::span<const NamePair> lacking;
  /// Options of another command that this one takes too, and leaves to that one's help.
  std::span<const Option> borrowed;
};

/// An option or an operand, as it stands on the command line.
struct Word {
  std::string option;  ///< empty for an operand
  std::string value;
};

/// For a command line that doesn't parse: the last value of `option`, with the faulty words passed over.
std::optional<std::string> value_despite_faults(const Syntax& syntax, const Strings& words,
                                                std::string_view option);

/// A parsed command line. Whatever is wrong with it is an Error with Exit::usage.
class Arguments {
 public:
  Arguments(const Syntax& syntax, const Strings& words);

  bool has(std::string_view option) const { return values_.contains(option); }
  std::optional<std::string> value(std::string_view option) const;
  Strings values(std::string_view option) const;
  std::vector<Path> paths(std::string_view option) const;
  const Strings& operands() const { return operands_; }
  const std::vector<Word>& in_order() const { return in_order_; }
  /// Whether "--" ended the options.
  bool has_separator() const { return has_separator_; }
  /// Those of `among` that were given, as words for another command line.
  Strings passed_on(std::span<const Option> among) const;

  std::optional<int64_t> count(std::string_view option, int64_t least) const;
  std::optional<Duration> duration(std::string_view option) const;
  /// A day in UTC, as in "2026-12-31", or a moment in the form of os::rfc3339. Either compares as text with
  /// the start of a stored time. It is empty if the option is not given.
  std::string day_or_time(std::string_view option) const;
  /// The value as read by `parse`, which returns an optional. `expected` describes a good value.
  template <typename Parse>
  auto parsed(std::string_view option, Parse parse, std::string_view expected) const {
    const std::optional<std::string> text = value(option);
    auto result = text ? parse(*text) : std::nullopt;
    if (text && !result) reject(option, expected);
    return result;
  }

 private:
  void check_combinations(const Syntax& syntax) const;
  [[noreturn]] void reject(std::string_view option, std::string_view expected) const;

  std::map<std::string, Strings, std::less<>> values_;
  Strings operands_;
  std::vector<Word> in_order_;
  bool has_separator_;
};

constexpr ValueHint levels = "read low medium high";
constexpr ValueHint efforts = "none minimal low medium high xhigh max";

constexpr Option help_option{"help", 'h', "", "show this help"};
constexpr Option json_option{"json", 0, "", "print JSON"};
constexpr Option cwd_option{"cwd", 'C', "DIR", "the workspace (default: the current directory)"};

}  // namespace zero::cmd
