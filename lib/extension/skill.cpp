#include "extension/skill.hpp"

namespace zero::extension {
namespace {

constexpr const char* skills_lock = "skills.lock";

}  // namespace

InstallDirectory skill_installed(const SearchContext& search) {
  const Path named = search.environment.get("ZERO_SKILLS_DIR");
  return {named.empty() ? search.directories().data / "skills" : std::filesystem::absolute(named),
          skills_lock};
}

void read_skill(Item& skill) {
  read_markdown(skill,
                "name description license compatibility metadata version author allowed-tools "
                "disable-model-invocation user-invocable argument-hint model");
}

Items find_skills(const SearchContext& search, const Plugins& plugins) {
  std::vector<Path> directories;
  if (!search.impersonal)
    directories = {skill_installed(search).directory, search.directories().home / ".agents/skills"};
  Items skills = find_items(search, "skills", directories, skill_manifest);
  add_from_plugins(skills, plugins, &Plugin::skills, search);
  add_shared_skills(skills, search, skill_manifest);
  for (Item& skill : skills) read_skill(skill);
  mark_shadowed(skills);
  return skills;
}

std::string skill_text(const Item& skill) {
  const Path directory = std::filesystem::weakly_canonical(skill.path.parent_path());
  return concat(replace_all(skill.manifest.body, "${CLAUDE_SKILL_DIR}", directory.native()),
                "\n\n[the skill's files are in ", directory, "]");
}

void check_pin(Item& skill) {
  if (skill.source != ItemSource::user || !skill.plugin.empty()) return;
  const Path directory = skill.path.parent_path();
  skill.attempt(
      [&] { LockFile(directory.parent_path() / skills_lock).require_intact(directory.filename()); });
}

}  // namespace zero::extension
