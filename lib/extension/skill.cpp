#include "extension/skill.hpp"

namespace zero::extension {
namespace {

constexpr const char* skills_lock = "skills.lock";

}  // namespace

Shelf skill_shelf(const Scene& scene) {
  const Path named = scene.environment.get("ZERO_SKILLS_DIR");
  return {named.empty() ? scene.folders().data / "skills" : std::filesystem::absolute(named), skills_lock};
}

void read_skill(Item& skill) {
  read_markdown(skill, "name description license compatibility metadata version author");
}

Items find_skills(const Scene& scene, const Plugins& plugins) {
  std::vector<Path> folders;
  if (!scene.impersonal) folders = {skill_shelf(scene).folder, scene.folders().home / ".agents/skills"};
  Items skills = find_items(scene, "skills", folders, skill_manifest);
  add_from_plugins(skills, plugins, &Plugin::skills, scene);
  for (Item& skill : skills) read_skill(skill);
  mark_shadowed(skills);
  return skills;
}

void check_pin(Item& skill) {
  if (skill.source != Source::user || !skill.plugin.empty()) return;
  const Path folder = skill.path.parent_path();
  skill.attempt([&] { LockFile(folder.parent_path() / skills_lock).require_intact(folder.filename()); });
}

}  // namespace zero::extension
