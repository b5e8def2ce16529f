#include "completions/places.hpp"

#include "base/enum_names.hpp"

namespace zero::cmd::completions {
namespace {

Option with_offer(Option option) {
  if (option.value.starts_with("FILE")) option.offer = HintKind::files;
  if (option.value.starts_with("DIR")) option.offer = HintKind::directories;
  return option;
}

void add_places(const std::string& path, const Command& command, std::vector<CommandPath>& places) {
  CommandPath place{path};
  const Syntax* syntax = &command.syntax;
  for (const Command& verb : command.verbs) {
    place.verbs.push_back({verb.name, verb.alias, verb.summary});
    if (verb.name == command.default_verb) syntax = &verb.syntax;
  }
  for (const Option& option : syntax->options) place.options.push_back(with_offer(option));
  place.options.push_back(help_option);
  place.operands = command.syntax.operands.offer;
  places.push_back(std::move(place));
  for (const Command& verb : command.verbs) add_places(concat(path, " ", verb.name), verb, places);
}

}  // namespace

std::vector<CommandPath> all_places() {
  static constexpr Option own_options[]{{"version", 0, "", "print the version"},
                                        {"install", 0, "DIR", "link the commands into a directory"}};
  std::vector<Command> commands;
  for (const Command* command : all_commands()) commands.push_back(*command);
  std::vector<CommandPath> places;
  add_places("zero", {.syntax = {.options = own_options}, .verbs = commands}, places);
  return places;
}

Strings spellings_of(const Option& option) {
  Strings spellings{concat("--", option.name)};
  if (option.letter) spellings.push_back(concat("-", option.letter));
  return spellings;
}

std::string one_line(std::string_view help) {
  return replace_all(help, "\n", " ");
}

std::string_view name_of(HintKind offered) {
  return EnumNames<HintKind, 6>{"nothing", "words", "files", "directories", "sessions", "jobs"}.of(offered);
}

}  // namespace zero::cmd::completions
