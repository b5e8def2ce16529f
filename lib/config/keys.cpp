#include "config/keys.hpp"

#include <algorithm>

namespace zero::config {
namespace {

using enum Section;
using enum Reach;

constexpr bool secret = true;

// clang-format off
constexpr Key table[]{
  {top,       "activeProvider",       Type::text,     anyone},
  {top,       "autonomy",             Type::level,    anyone},  // a project can only lower it
  {top,       "maxTurns",             Type::positive, anyone},
  {top,       "maxRetries",           Type::count,    anyone},
  {top,       "reasoningEffort",      Type::effort,   anyone},
  {sandbox,   "enabled",              Type::flag,     anyone},  // false is refused
  {sandbox,   "additionalWriteRoots", Type::texts,    user_only},
  {providers, "name",                 Type::text,     anyone},
  {providers, "description",          Type::text,     anyone},
  {providers, "model",                Type::text,     anyone, !secret, "modelId"},
  {providers, "contextWindow",        Type::positive, anyone},
  {providers, "parseThinkTags",       Type::flag,     anyone},
  {providers, "providerKind",         Type::kind,     own_entries, !secret, "provider"},
  {providers, "catalogID",            Type::text,     own_entries},
  {providers, "baseURL",              Type::url,      own_entries},
  {providers, "apiFormat",            Type::format,   own_entries},
  {providers, "omitFields",           Type::texts,    own_entries},
  {providers, "apiKey",               Type::text,     own_entries, secret},
  {providers, "apiKeyEnv",            Type::text,     user_only},
  {providers, "authHeader",           Type::text,     own_entries},
  {providers, "authScheme",           Type::text,     own_entries},
  {providers, "authHeaderValue",      Type::text,     own_entries, secret},
  {providers, "customHeaders",        Type::text_map, own_entries, secret},
  {models,    "id",                   Type::text,     anyone},
  {models,    "aliases",              Type::texts,    user_only},
  {models,    "contextWindow",        Type::positive, anyone},
  {models,    "maxOutput",            Type::positive, anyone},
  {models,    "vision",               Type::flag,     anyone},
  {models,    "inputPrice",           Type::price,    user_only},  // a price of 0 would lift --max-cost
  {models,    "cacheReadPrice",       Type::price,    user_only},
  {models,    "cacheWritePrice",      Type::price,    user_only},
  {models,    "outputPrice",          Type::price,    user_only},
};
// clang-format on

}  // namespace

std::span<const Key> keys() {
  return table;
}

const Key* find_key(Section section, std::string_view spelling) {
  const std::string folded = lowercase(replace_all(spelling, "_", ""));
  const auto* found = std::ranges::find_if(table, [&](const Key& key) {
    return key.section == section &&
           (folded == lowercase(key.name) || (!key.alias.empty() && folded == lowercase(key.alias)));
  });
  return found == std::end(table) ? nullptr : found;
}

}  // namespace zero::config
