#include "hooks/added.hpp"

#include <nlohmann/json.hpp>

#include "hooks/document.hpp"

namespace zero::hooks {

// The record is the digest, a colon, and the ids with commas between them.
std::optional<AddedHooks> AddedHooks::stored_in(const config::Digests& trusted) {
  const auto record = trusted.find(config::added_hooks_part);
  if (record == trusted.end()) return std::nullopt;
  const auto [hash, list] = cut(record->second, ':');
  const Strings names = split(list, ",");
  return AddedHooks{{names.begin(), names.end()}, std::string(hash)};
}

void AddedHooks::store_in(config::Digests& trusted) const {
  trusted[config::added_hooks_part] = concat(digest, ":", join({ids.begin(), ids.end()}, ","));
}

std::string AddedHooks::digest_among(const Hooks& hooks, const Path& workspace,
                                     const std::vector<Path>& left_out) const {
  Json entries = Json::array();
  for (const Hook& hook : hooks) {
    if (ids.contains(hook.id)) entries.push_back(entry_of(hook));
  }
  return entries.empty() ? "" : config::hooks_digest(workspace, json::dump({{"hooks", entries}}), left_out);
}

}  // namespace zero::hooks
