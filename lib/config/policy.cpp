#include "config/policy.hpp"

#include <algorithm>

namespace zero::config {
namespace {

bool caps_dollars(const Settings& settings) {
  return std::ranges::any_of(settings.all(), [](const Setting& setting) {
    return is_one_of(setting.key, "policy.maxCost policy.budgetDaily policy.budgetMonthly");
  });
}

}  // namespace

Level highest_level(const Settings& settings) {
  const auto has = [&](std::string_view key) { return settings.find(Section::top, "", key) != nullptr; };
  const Level named = has("policy.autonomy") ? settings.level("policy.autonomy") : Level::high;
  return std::min(named, has("policy.allowNet")       ? Level::low
                         : has("policy.allowSockets") ? Level::medium
                                                      : Level::high);
}

Level default_level(const Settings& settings, bool is_unsafe) {
  return std::min(is_unsafe ? Level::high : settings.level("autonomy"), highest_level(settings));
}

void require_permitted(const Settings& settings, std::optional<Level> level, bool is_unsafe) {
  const auto is_policy = [](const Setting& setting) { return setting.key.starts_with("policy."); };
  if (is_unsafe &&
      !settings.get<bool>("policy.allowUnsafe").value_or(std::ranges::none_of(settings.all(), is_policy)))
    throw beyond_policy("--skip-permissions-unsafe", "allowUnsafe");
  if (const Level highest = highest_level(settings); level > highest)
    throw Error(Exit::setup, concat(flag_for(*level), " goes beyond the policy in ", system_file,
                                    ", which allows ", name_of(highest)));
}

bool policy_lists(const Settings& settings, std::string_view key,
                  const std::function<bool(const std::string&)>& covers) {
  const std::optional<Strings> items = settings.get<Strings>(concat("policy.", key));
  return !items || std::ranges::any_of(*items, covers);
}

bool policy_allows_provider(const Settings& settings, const std::string& name) {
  const auto moves_it = [&](const Setting& setting) {
    return setting.section == Section::providers && setting.entry == name && setting.layer != Layer::system &&
           is_one_of(setting.key, "baseURL catalogID providerKind resource");
  };
  return policy_lists(settings, "providers", [&](const std::string& allowed) {
    return allowed == name && std::ranges::none_of(settings.all(), moves_it);
  });
}

bool undercuts_policy(const Setting& setting, const Settings& settings) {
  return setting.section == Section::models && setting.key.ends_with("Price") && caps_dollars(settings);
}

std::string lack_of_price(std::string_view cap, std::string_view model, const Settings& settings) {
  return concat(cap, " needs a price, and that of ", model, " is unknown; give it one under \"models\" in ",
                caps_dollars(settings) ? system_file : "the config");
}

std::string with_ceiling_named(const std::string& reason, const Settings& settings) {
  for (const auto& [flag, key] : {std::pair{"--max-turns", "policy.maxTurns"},
                                  {"--max-tokens", "policy.maxTokens"},
                                  {"--max-cost", "policy.maxCost"},
                                  {"--timeout", "policy.timeout"},
                                  {"--max-memory", "policy.maxMemory"},
                                  {"--max-processes", "policy.maxProcesses"},
                                  {"--max-temp", "policy.maxTemp"}}) {
    const bool advises_it =
        reason.ends_with(concat("raise ", flag)) || reason.ends_with(concat("a higher ", flag));
    if (advises_it && settings.find(Section::top, "", key))
      return concat(reason, ", which can't exceed ", key, " in ", system_file);
  }
  return reason;
}

Error beyond_policy(std::string_view what, std::string_view key) {
  return {Exit::setup, concat(what, " goes beyond policy.", key, " in ", system_file)};
}

}  // namespace zero::config
