#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"
#include "protocol/level.hpp"

namespace zero::config {

using Warn = std::function<void(const std::string&)>;

/// From low to high. Flags beat them all, and are applied by the command that takes them.
enum class Layer { system, user, project, environment, command };

/// Where a key may stand. The last three are lists of named entries.
enum class Section { top, sandbox, providers, models, mcp_servers };

using TextMap = std::map<std::string, std::string>;
using Value = std::variant<bool, int64_t, double, std::string, Strings, TextMap>;

struct Setting {
  Section section;
  std::string entry;  ///< a provider's or server's name, or a model's id
  std::string key;    ///< in its usual spelling
  Value value;
  Layer layer;
  std::string source;  ///< a file or a variable

  /// "maxTurns", "providers.local.baseURL".
  std::string path() const;
};

/// Every setting that was read, with where it came from. Of those for one key, the last one counts.
class Settings {
 public:
  void add(Setting setting) { all_.push_back(std::move(setting)); }
  const std::vector<Setting>& all() const { return all_; }

  const Setting* find(Section section, std::string_view entry, std::string_view key) const;
  template <typename Type>
  std::optional<Type> get(Section section, std::string_view entry, std::string_view key) const {
    const Setting* setting = find(section, entry, key);
    return setting ? std::optional(std::get<Type>(setting->value)) : std::nullopt;
  }
  template <typename Type>
  std::optional<Type> get(std::string_view key) const {
    return get<Type>(Section::top, "", key);
  }

  /// What all the layers list under a key, for the lists to which a layer can only add.
  Strings joined(Section section, std::string_view key) const;
  /// The level that a key such as "autonomy" sets, or the lowest if it is unset.
  Level level(std::string_view key) const;

  /// The entries of a list, in the order of their first mention.
  Strings entries(Section section) const;

  Path model_table;  ///< where `zero models update` keeps its table; empty without a home

 private:
  std::vector<Setting> all_;
};

}  // namespace zero::config
