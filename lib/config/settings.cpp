#include "config/settings.hpp"

#include <algorithm>

namespace zero::config {

std::string Setting::path() const {
  switch (section) {
    case Section::sandbox: return "sandbox." + key;
    case Section::providers: return concat("providers.", entry, ".", key);
    case Section::models: return concat("models.", entry, ".", key);
    case Section::mcp_servers: return concat("mcp.servers.", entry, ".", key);
    default: return key;
  }
}

const Setting* Settings::find(Section section, std::string_view entry, std::string_view key) const {
  const auto found = std::find_if(all_.rbegin(), all_.rend(), [&](const Setting& setting) {
    return setting.section == section && setting.entry == entry && setting.key == key;
  });
  return found == all_.rend() ? nullptr : &*found;
}

Strings Settings::joined(Section section, std::string_view key) const {
  Strings items;
  for (const Setting& setting : all_) {
    if (setting.section == section && setting.key == key)
      std::ranges::copy(std::get<Strings>(setting.value), std::back_inserter(items));
  }
  return items;
}

Level Settings::level(std::string_view key) const {
  return parse_level(get<std::string>(key).value_or("")).value_or(Level::read);
}

Strings Settings::entries(Section section) const {
  Strings names;
  for (const Setting& setting : all_) {
    if (setting.section == section && std::ranges::find(names, setting.entry) == names.end())
      names.push_back(setting.entry);
  }
  return names;
}

}  // namespace zero::config
