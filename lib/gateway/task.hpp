#pragma once

#include <map>
#include <optional>

#include "base/enum_names.hpp"
#include "base/json.hpp"
#include "mask/masker.hpp"

namespace zero::gateway {

/// Who a task is from. Each may do what those before it may.
enum class Tier { guest, team, owner };
constexpr EnumNames<Tier, 3> tier_names{{"guest", "team", "owner"}};

/// An unknown name gives the guest tier.
Tier tier_named(std::string_view name);
/// Such an id is safe as the name of a file and in a URL.
bool is_valid_id(std::string_view id);

/// The local limits on the tasks that the gateway serves.
struct TaskPolicy {
  Tier cap = Tier::owner;
  std::string provider;  ///< the source of a task that names none
};

struct GatewayTask {
  std::string id;
  Tier tier = Tier::guest;
  std::map<std::string, std::string> fields;  ///< those that we know, by their names in the protocol; masked

  std::string field(const std::string& name) const { return fields.contains(name) ? fields.at(name) : ""; }
  /// As "key: value" lines, for another program to work on.
  std::string as_file() const;
};

/// Nothing if its id is not valid, or holds a secret.
std::optional<GatewayTask> read_task(const Json& served, const TaskPolicy& terms, const mask::Masker& masker);

}  // namespace zero::gateway
