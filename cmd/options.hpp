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

/// A row of a command's table of options. Parsing and help both come from the table.
struct Option {
  std::string_view name;  ///< without dashes
  char letter;            ///< 0 for none
  /// What help calls the value; empty for a switch. It ends in "..." if the option may repeat, and is in
  /// brackets if the value may be left out.
  std::string_view value;
  std::string_view help;
};

struct OperandCount {
  size_t least = 0;
  size_t most = 0;
};
constexpr OperandCount any_operands{0, SIZE_MAX};

struct Syntax {
  std::string_view usage;  ///< one form a line, each starting after "zero "
  std::string_view description;
  std::span<const Option> options;
  std::string_view examples;
  OperandCount operands;
  /// Options of the Go program that we lack, refused by name, each with what to do in its place.
  std::span<const std::pair<std::string_view, std::string_view>> lacking;
};

/// A parsed command line. Whatever is wrong with it is an Error with Exit::usage.
class Arguments {
 public:
  Arguments(const Syntax& syntax, const Strings& words);

  bool has(std::string_view option) const { return values_.contains(option); }
  std::optional<std::string> value(std::string_view option) const;
  Strings values(std::string_view option) const;
  std::vector<Path> paths(std::string_view option) const;
  const Strings& operands() const { return operands_; }

  std::optional<int64_t> count(std::string_view option, int64_t least) const;
  std::optional<Duration> duration(std::string_view option) const;
  /// As in "2026-12-31"; empty if it is not given.
  std::string day(std::string_view option) const;
  /// The value as read by `parse`, which returns an optional. `expected` describes a good value.
  template <typename Parse>
  auto parsed(std::string_view option, Parse parse, std::string_view expected) const {
    const std::optional<std::string> text = value(option);
    auto result = text ? parse(*text) : std::nullopt;
    if (text && !result) reject(option, expected);
    return result;
  }

 private:
  [[noreturn]] void reject(std::string_view option, std::string_view expected) const;

  std::map<std::string, Strings, std::less<>> values_;
  Strings operands_;
};

constexpr Option help_option{"help", 'h', "", "show this help"};
constexpr Option json_option{"json", 0, "", "print JSON"};
constexpr Option cwd_option{"cwd", 'C', "DIR", "the workspace (default: the current folder)"};

}  // namespace zero::cmd
