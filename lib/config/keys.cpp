#include "config/keys.hpp"

#include <algorithm>

namespace zero::config {
namespace {

using enum ProjectReach;

constexpr bool secret = true;

// clang-format off
constexpr ConfigKey table[]{
  {Section::top,       "activeProvider",       Type::text,     anyone},
  {Section::top,       "autonomy",             Type::level,    anyone},  // a project can only lower it
  {Section::top,       "maxTurns",             Type::positive, anyone},
  {Section::top,       "maxRetries",           Type::count,    anyone},
  {Section::top,       "reasoningEffort",      Type::effort,   anyone},
  {Section::top,       "fallback",             Type::texts,    user_only},  // these two say where prompts go
  {Section::top,       "escalateTo",           Type::texts,    user_only},
  {Section::top,       "tier",                 Type::tier,     anyone},
  {Section::top,       "selfCorrect",          Type::flag,     user_only},
  {Section::top,       "lsp.servers",          Type::text_map, user_only},
  {Section::top,       "lsp.timeout",          Type::duration, user_only},
  {Section::top,       "tools.deferThreshold", Type::count,    anyone},
  {Section::top,       "budget.daily",         Type::price,    user_only},
  {Section::top,       "budget.monthly",       Type::price,    user_only},
  {Section::top,       "scan.command",         Type::text,     user_only},
  {Section::top,       "web.allowHosts",       Type::texts,    user_only},
  {Section::top,       "gateway.autonomy",     Type::level,    user_only},
  {Section::top,       "gateway.workspace",    Type::text,     user_only},
  {Section::top,       "gateway.tokenCommand", Type::text,     user_only},
  {Section::top,       "ask",                  Type::texts,    user_only},
  {Section::top,       "approvalTimeout",      Type::duration, user_only},
  {Section::top,       "retention.maxAge",     Type::age,      user_only, !secret, "retention.age"},
  {Section::top,       "retention.maxSize",    Type::size,     user_only, !secret, "retention.size"},
  {Section::top,       "swarm.maxTeamSize",    Type::positive, user_only},
  {Section::top,       "policy.autonomy",      Type::level,    user_only},
  {Section::top,       "policy.allowUnsafe",   Type::flag,     user_only},
  {Section::top,       "policy.allowTools",    Type::texts,    user_only},
  {Section::top,       "policy.allowRun",      Type::texts,    user_only},
  {Section::top,       "policy.allowNet",      Type::texts,    user_only},
  {Section::top,       "policy.allowSockets",  Type::texts,    user_only},
  {Section::top,       "policy.secrets",       Type::texts,    user_only},
  {Section::top,       "policy.env",           Type::texts,    user_only},
  {Section::top,       "policy.allowSecrets",  Type::texts,    user_only},
  {Section::top,       "policy.writeRoots",    Type::texts,    user_only},
  {Section::top,       "policy.providers",     Type::texts,    user_only},
  {Section::top,       "policy.hooks",         Type::texts,    user_only},
  {Section::top,       "policy.maxCost",       Type::price,    user_only},
  {Section::top,       "policy.maxTokens",     Type::positive, user_only},
  {Section::top,       "policy.maxTurns",      Type::positive, user_only},
  {Section::top,       "policy.timeout",       Type::duration, user_only},
  {Section::top,       "policy.budgetDaily",   Type::price,    user_only},
  {Section::top,       "policy.budgetMonthly", Type::price,    user_only},
  {Section::top,       "policy.maxMemory",     Type::size,     user_only},
  {Section::top,       "policy.maxProcesses",  Type::positive, user_only},
  {Section::top,       "policy.maxTemp",       Type::size,     user_only},
  {Section::sandbox,   "enabled",              Type::flag,     anyone},  // false is refused
  {Section::sandbox,   "additionalWriteRoots", Type::texts,    user_only},
  {Section::sandbox,   "env",                  Type::texts,    user_only},
  {Section::sandbox,   "secretPaths",          Type::texts,    user_only},
  {Section::sandbox,   "allowSecrets",         Type::texts,    user_only},
  {Section::sandbox,   "denyRun",              Type::texts,    anyone},
  {Section::sandbox,   "allowRun",             Type::texts,    user_only},
  {Section::sandbox,   "askRun",               Type::texts,    user_only},
  {Section::sandbox,   "allowNet",             Type::texts,    user_only},
  {Section::sandbox,   "allowSockets",         Type::texts,    user_only},
  {Section::sandbox,   "secrets",              Type::texts,    user_only},
  {Section::sandbox,   "maxMemory",            Type::size,     user_only},
  {Section::sandbox,   "maxProcesses",         Type::positive, user_only},
  {Section::sandbox,   "maxTemp",              Type::size,     user_only},
  {Section::providers, "name",                 Type::text,     anyone},
  {Section::providers, "description",          Type::text,     anyone},
  {Section::providers, "model",                Type::text,     anyone, !secret, "modelId"},
  {Section::providers, "contextWindow",        Type::positive, anyone},
  {Section::providers, "parseThinkTags",       Type::flag,     anyone},
  {Section::providers, "providerKind",         Type::kind,     own_entries, !secret, "provider"},
  {Section::providers, "catalogID",            Type::text,     own_entries},
  {Section::providers, "baseURL",              Type::url,      own_entries},
  {Section::providers, "apiFormat",            Type::format,   own_entries},
  {Section::providers, "omitFields",           Type::texts,    own_entries},
  {Section::providers, "apiKey",               Type::text,     own_entries, secret},
  {Section::providers, "apiKeyEnv",            Type::text,     user_only},
  {Section::providers, "apiKeyCommand",        Type::text,     user_only},
  {Section::providers, "authHeader",           Type::text,     own_entries},
  {Section::providers, "authScheme",           Type::text,     own_entries},
  {Section::providers, "authHeaderValue",      Type::text,     own_entries, secret},
  {Section::providers, "customHeaders",        Type::text_map, own_entries, secret},
  {Section::providers, "region",               Type::text,     user_only},
  {Section::providers, "project",              Type::text,     user_only},
  {Section::providers, "resource",             Type::text,     user_only},
  {Section::providers, "organization",         Type::text,     user_only},
  {Section::providers, "oauth.clientID",       Type::text,     user_only},
  {Section::providers, "oauth.clientSecret",   Type::text,     user_only, secret},
  {Section::providers, "oauth.issuerURL",      Type::url,      user_only},
  {Section::providers, "oauth.authorizationEndpoint", Type::url,      user_only},
  {Section::providers, "oauth.deviceEndpoint", Type::url,      user_only},
  {Section::providers, "oauth.tokenEndpoint",  Type::url,      user_only},
  {Section::providers, "oauth.scopes",         Type::texts,    user_only},
  {Section::providers, "oauth.callbackPort",   Type::positive, user_only},
  {Section::models,    "id",                   Type::text,     anyone},
  {Section::models,    "aliases",              Type::texts,    user_only},
  {Section::models,    "contextWindow",        Type::positive, anyone},
  {Section::models,    "maxOutput",            Type::positive, anyone},
  {Section::models,    "vision",               Type::flag,     anyone},
  {Section::models,    "inputPrice",           Type::price,    user_only},  // a price of 0 would lift --max-cost
  {Section::models,    "cacheReadPrice",       Type::price,    user_only},
  {Section::models,    "cacheWritePrice",      Type::price,    user_only},
  {Section::models,    "outputPrice",          Type::price,    user_only},

  {Section::mcp_servers, "type",                        Type::text,     own_entries},
  {Section::mcp_servers, "command",                     Type::text,     own_entries},
  {Section::mcp_servers, "args",                        Type::texts,    own_entries},
  {Section::mcp_servers, "cwd",                         Type::text,     own_entries},
  {Section::mcp_servers, "env",                         Type::text_map, own_entries, secret},
  {Section::mcp_servers, "url",                         Type::text,     own_entries},
  {Section::mcp_servers, "headers",                     Type::text_map, own_entries, secret},
  {Section::mcp_servers, "disabled",                    Type::flag,     own_entries},
  {Section::mcp_servers, "required",                    Type::flag,     own_entries},
  {Section::mcp_servers, "acceptDefaults",              Type::flag,     own_entries},
  {Section::mcp_servers, "startupTimeout",              Type::duration, own_entries},
  {Section::mcp_servers, "toolTimeout",                 Type::duration, own_entries},
  {Section::mcp_servers, "auth",                        Type::text,     own_entries},
  {Section::mcp_servers, "oauth.clientID",              Type::text,     own_entries},
  {Section::mcp_servers, "oauth.clientSecret",          Type::text,     own_entries, secret},
  {Section::mcp_servers, "oauth.clientMetadataURL",     Type::text,     own_entries},
  {Section::mcp_servers, "oauth.scopes",                Type::texts,    own_entries},
  {Section::mcp_servers, "oauth.callbackPort",          Type::positive, own_entries},
  {Section::mcp_servers, "oauth.issuerURL",             Type::text,     own_entries},
  {Section::mcp_servers, "oauth.authorizationEndpoint", Type::text,     own_entries},
  {Section::mcp_servers, "oauth.tokenEndpoint",         Type::text,     own_entries},
  {Section::mcp_servers, "oauth.registrationEndpoint",  Type::text,     own_entries},
};
// clang-format on

}  // namespace

std::span<const ConfigKey> keys() {
  return table;
}

const ConfigKey* find_key(Section section, std::string_view spelling) {
  const std::string folded = lowercase(replace_all(spelling, "_", ""));
  const auto* found = std::ranges::find_if(table, [&](const ConfigKey& key) {
    return key.section == section &&
           (folded == lowercase(key.name) || (!key.alias.empty() && folded == lowercase(key.alias)));
  });
  return found == std::end(table) ? nullptr : found;
}

}  // namespace zero::config
