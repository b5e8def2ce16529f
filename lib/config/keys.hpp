#pragma once

#include <span>
#include <string_view>

#include "config/settings.hpp"

namespace zero::config {

// clang-format off
enum class Type { flag, count, positive, price, duration, age, size, text, url, texts, text_map, level, effort, tier, format, kind };
// clang-format on

/// What a project's file may do with a key.
enum class ProjectReach {
  anyone,       ///< set it
  own_entries,  ///< set it on a provider or server that only the project defines
  user_only,
};

struct ConfigKey {
  Section section;
  std::string_view name;
  Type type;
  ProjectReach reach;
  bool secret = false;
  std::string_view alias;
};

/// The one list of config keys.
std::span<const ConfigKey> keys();
/// In any letter case, with or without underscores.
const ConfigKey* find_key(Section section, std::string_view spelling);

}  // namespace zero::config
