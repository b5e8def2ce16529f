#pragma once

#include "extension/plugin.hpp"

namespace zero::extension {

constexpr const char* skill_manifest = "SKILL.md";

InstallDirectory skill_installed(const SearchContext& search);
/// Reads the manifest at the item's path.
void read_skill(Item& skill);
/// The project's, the user's and then the plugins', usable or not. Their pins are not checked yet.
Items find_skills(const SearchContext& search, const Plugins& plugins);
/// Its instructions, and where its files are.
std::string skill_text(const Item& skill);
/// Gives it a fault if it has changed since it was added.
void check_pin(Item& skill);

}  // namespace zero::extension
