#pragma once

#include "base/error.hpp"
#include "config/settings.hpp"

// The ceilings that an administrator sets for all who run zero on a host. No variable names another file,
// since that would lift them.
namespace zero::config {

constexpr const char* system_file = "/etc/zero/config.json";

/// A list of hosts or sockets is a ceiling only below the level that opens them all, so it lowers this too.
Level highest_level(const Settings& settings);
/// The level of a run that names none.
Level default_level(const Settings& settings, bool is_unsafe);
/// Throws unless the policy allows what the flags ask for.
void require_permitted(const Settings& settings, std::optional<Level> level, bool is_unsafe);
/// Whether the policy's list `key` has an item that `covers` what is wanted, or there is no such list.
bool policy_lists(const Settings& settings, std::string_view key,
                  const std::function<bool(const std::string&)>& covers);
/// It must also have the address that the system's file or the catalog gives it.
bool policy_allows_provider(const Settings& settings, const std::string& name);
/// Whether a setting would undo a ceiling, as a price of 0 would.
bool undercuts_policy(const Setting& setting, const Settings& settings);
/// The message for a cap in dollars on a model with no price. It names the file that may set one.
std::string lack_of_price(std::string_view cap, std::string_view model, const Settings& settings);

/// For a `reason` that ends with the advice to raise a flag: adds the ceiling on that flag, if there is one.
std::string with_ceiling_named(const std::string& reason, const Settings& settings);

Error beyond_policy(std::string_view what, std::string_view key);

/// The lower of two limits, either of which may be absent.
template <typename Limit>
std::optional<Limit> lower_limit(const std::optional<Limit>& one, const std::optional<Limit>& other) {
  return !one || (other && *other < *one) ? other : one;
}

}  // namespace zero::config
