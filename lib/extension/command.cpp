#include "extension/command.hpp"

#include <algorithm>

namespace zero::extension {
namespace {

constexpr std::string_view blanks = " \t\r\n";

}  // namespace

Items find_commands(const SearchContext& search, const Plugins& plugins) {
  Items commands =
      find_items(search, "commands", {search.impersonal ? Path() : search.directories().config / "commands"});
  add_from_plugins(commands, plugins, &Plugin::commands, search);
  for (Item& command : commands) {
    read_markdown(command, "description model agent mode");
    if (command.description.empty()) command.description = cut(command.manifest.body, '\n').first;
    if (command.fault.empty() && command.manifest.body.empty())
      command.fault = concat(command.path, " has no prompt");
    if (!is_valid_name(command.name))
      command.fault = concat(command.path, ": a name is up to 64 letters, digits, '.', '_' and '-'");
  }
  mark_shadowed(commands);
  return commands;
}

std::optional<Expansion> expand_command(std::string_view line, const SearchContext& search) {
  const std::string_view word = line.substr(0, line.find_first_of(blanks));
  if (!word.starts_with('/') || !is_valid_name(word.substr(1))) return std::nullopt;
  const std::string_view name = word.substr(1);
  const Items commands = find_commands(search, find_plugins(search));
  if (std::error_code absent; std::ranges::find(commands, name, &Item::name) == commands.end() &&
                              std::filesystem::exists(word, absent))
    return std::nullopt;
  const Item& command = find_item(commands, name, "command");
  command.require_usable(search.warn);
  const FrontMatterFile& manifest = command.manifest;
  return Expansion{with_arguments(manifest.body, trim(line.substr(word.size()))), manifest.text("model"),
                   manifest.text(manifest.fields.contains("agent") ? "agent" : "mode")};
}

std::string with_arguments(std::string_view body, std::string_view arguments) {
  constexpr std::string_view all = "$ARGUMENTS";
  const Strings words = split(arguments, blanks);
  std::string prompt;
  bool takes_them = false;
  while (!body.empty()) {
    const char next = body.size() > 1 && body[0] == '$' ? body[1] : '\0';
    if (body.starts_with(all)) {
      prompt += arguments;
      body.remove_prefix(all.size());
      takes_them = true;
    } else if (next >= '1' && next <= '9') {
      if (const size_t index = next - '1'; index < words.size()) prompt += words[index];
      body.remove_prefix(2);
      takes_them = true;
    } else {
      prompt += body[0];
      body.remove_prefix(next == '$' ? 2 : 1);
    }
  }
  return takes_them || arguments.empty() ? prompt : concat(prompt, "\n\n", arguments);
}

}  // namespace zero::extension
