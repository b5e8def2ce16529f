#include <nlohmann/json.hpp>

#include "command.hpp"
#include "extension/skill.hpp"
#include "listing.hpp"

namespace zero::cmd {
namespace {

extension::Items checked_skills(const ExtensionInventory& survey) {
  extension::Items skills = extension::find_skills(survey.search, extension::find_plugins(survey.search));
  for (extension::Item& skill : skills) extension::check_pin(skill);
  return skills;
}

Exit list_skills(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.list(checked_skills(survey), "skills");
}

Exit show_skill(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const extension::Items skills = checked_skills(survey);
  const extension::Item& skill = extension::find_item(skills, arguments.operands().front(), "skill");
  Json more = pin_fields(extension::skill_installed(survey.search), skill);
  for (const char* key : {"author", "compatibility", "license", "version"}) {
    if (skill.manifest.fields.contains(key)) more[key] = skill.manifest.text(key);
  }
  survey.show(skill, more, skill.manifest.body);
  return Exit::done;
}

Exit add_skill(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.install_item(extension::skill_installed(survey.search), extension::skill_manifest,
                             [](extension::Item skill) {
                               extension::read_skill(skill);
                               return skill;
                             });
}

Exit remove_skill(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.remove_item(extension::skill_installed(survey.search), checked_skills(survey), "skill");
}

constexpr Command skill_verbs[]{
    {.name = "list",
     .summary = "list the skills, and what is wrong with them (the default)",
     .syntax = {.usage = "skills list [OPTION...]", .options = survey_options},
     .run = list_skills},
    {.name = "info",
     .summary = "show a skill's text, origin and hash",
     .syntax = {.usage = "skills info NAME [OPTION...]", .options = survey_options, .operands = {1, 1}},
     .run = show_skill},
    {.name = "add",
     .summary = "copy a skill from a directory or a git URL, and pin it",
     .syntax = {.usage = "skills add DIR|URL[#TAG] [OPTION...]",
                .options = shelve_options,
                .operands = {1, 1, HintKind::directories}},
     .run = add_skill},
    {.name = "remove",
     .summary = "remove a skill that was added (also: rm)",
     .syntax = {.usage = "skills remove NAME [--json]", .options = unshelve_options, .operands = {1, 1}},
     .run = remove_skill,
     .alias = "rm"},
};

}  // namespace

extern const Command skills_command{
    .name = "skills",
    .summary = "keep instructions that an agent loads when it needs them",
    .syntax =
        {.description =
             R"(A skill is a directory with a SKILL.md, whose front matter has a name and a description. An agent is told
those two, and reads the rest when a task calls for it. Skills are in ~/.local/share/zero/skills,
~/.agents/skills, a project's .agents/skills, a trusted one's .zero/skills and .claude/skills, and plugins.)",
         .examples = "zero skills add ./release-notes\nzero skills info release-notes\n"
                     "zero exec \"write the release notes\""},
    .verbs = skill_verbs,
    .default_verb = "list",
    .alias = "skill",
};

}  // namespace zero::cmd
