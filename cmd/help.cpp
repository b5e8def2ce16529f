#include <algorithm>

#include "command.hpp"

namespace zero::cmd {
namespace {

constexpr size_t help_column = 32;

std::string indented(std::string_view lines, std::string_view first_prefix, std::string_view prefix) {
  std::string out;
  while (!lines.empty()) out += concat(out.empty() ? first_prefix : prefix, chomp(take_line(lines)), "\n");
  return out;
}

std::string lines_for(std::span<const Option> options) {
  std::string out;
  for (const Option& option : options) {
    std::string names = concat("  ", option.letter ? concat("-", option.letter, ", ") : "    ", "--",
                               option.name, " ", option.value);
    names.resize(std::max(names.size() + 1, help_column), ' ');
    out += indented(option.help, names, std::string(help_column, ' '));
  }
  return out;
}

std::string help_of_verbs(std::span<const Command> verbs) {
  std::string out;
  for (const Command& verb : verbs) {
    if (!verb.verbs.empty()) {
      out += help_of_verbs(verb.verbs);
      continue;
    }
    out += concat("\n", indented(verb.syntax.usage, "zero ", "zero "), indented(verb.summary, "  ", "  "),
                  lines_for(verb.syntax.options));
  }
  return out;
}

}  // namespace

std::string help_text(const Command& command) {
  const Syntax& syntax = command.syntax;
  const std::string usage =
      !syntax.usage.empty() ? std::string(syntax.usage) : concat(command.name, " VERB [OPTION...]");
  return concat(indented(usage, "Usage: zero ", "       zero "), "\n",
                syntax.description.empty() ? command.summary : syntax.description, "\n",
                command.verbs.empty()
                    ? concat("\nOptions:\n", lines_for(syntax.options), lines_for({&help_option, 1}))
                    : help_of_verbs(command.verbs),
                syntax.examples.empty() ? "" : "\nExamples:\n", indented(syntax.examples, "  ", "  "));
}

}  // namespace zero::cmd
