#include "config/load.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "config/directories.hpp"
#include "config/document.hpp"
#include "config/policy.hpp"
#include "config/project.hpp"
#include "config/provider.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace zero::config {
namespace {

constexpr size_t max_document_size = MiB;
constexpr Duration command_timeout = 5s;

Json parse_document(std::string_view text, const std::string& source) {
  try {
    return json::parse(text, json::Comments::allowed);
  } catch (const Error& error) {
    throw Error(Exit::setup, concat(source, ": ", error.what()));
  }
}

/// Empty if there is no such file.
std::string text_of(const Path& path) try {
  return path.empty() ? "" : os::read_small_file(path, max_document_size).value_or("");
} catch (const Error& error) {
  throw Error(Exit::setup, error.what());
}

std::vector<Setting> read_file(const Path& path, Layer layer, const Warn& warn) {
  const Json document = read_json_file(path);
  return document.is_null() ? std::vector<Setting>() : read_document(document, layer, path, warn);
}

/// The variables that the vendors' own SDKs read, and the keys that they stand for. The first that is set
/// counts.
struct ProviderVariables {
  std::string_view provider, key, variables;
};

// clang-format off
constexpr ProviderVariables provider_variables[]{
  {"openai",  "organization", "OPENAI_ORG_ID"},
  {"openai",  "project",      "OPENAI_PROJECT_ID"},
  {"bedrock", "region",       "AWS_REGION AWS_DEFAULT_REGION"},
  {"bedrock", "baseURL",      "ANTHROPIC_BEDROCK_BASE_URL AWS_ENDPOINT_URL_BEDROCK_RUNTIME AWS_ENDPOINT_URL"},
  {"vertex",  "region",       "GOOGLE_CLOUD_LOCATION CLOUD_ML_REGION"},
  {"vertex",  "project",      "ANTHROPIC_VERTEX_PROJECT_ID GOOGLE_CLOUD_PROJECT GCLOUD_PROJECT"},
  {"vertex",  "baseURL",      "GOOGLE_VERTEX_BASE_URL ANTHROPIC_VERTEX_BASE_URL"},
  {"azure",   "resource",     "AZURE_RESOURCE_NAME ANTHROPIC_FOUNDRY_RESOURCE"},
  {"azure",   "baseURL",      "AZURE_OPENAI_ENDPOINT ANTHROPIC_FOUNDRY_BASE_URL"},
};
// clang-format on

class EnvironmentLayer {
 public:
  EnvironmentLayer(Settings& settings, const os::Environment& environment)
      : settings_(settings), environment_(environment) {}

  void add() {
    set(Section::top, "", "activeProvider", "ZERO_PROVIDER");
    set(Section::top, "", "maxTurns", "ZERO_MAX_TURNS");
    for (const CatalogProvider& vendor : catalog_providers()) {
      if (!vendor.variable_prefixes.empty()) add_vendor(vendor);
    }
    for (const ProviderVariables& row : provider_variables) {
      for (const std::string& name : split(row.variables, " ")) {
        if (environment_.get(name).empty()) continue;
        set(Section::providers, entry_for(*find_catalog_provider(row.provider)), std::string(row.key), name);
        break;
      }
    }
  }

 private:
  void add_vendor(const CatalogProvider& vendor) {
    const std::string entry = entry_for(vendor);
    const bool is_pinned = settings_.find(Section::providers, entry, "baseURL") ||
                           settings_.find(Section::providers, entry, "apiKeyEnv");
    // Many tools set only the older name, and the key beside it is not meant for the vendor.
    const bool moved = set(Section::providers, entry, "baseURL", variable(vendor, "_BASE_URL")) ||
                       set(Section::providers, entry, "baseURL", variable(vendor, "_API_BASE"));
    set(Section::providers, entry, "model", variable(vendor, "_MODEL"));
    // A vendor's key that happens to be set must not replace the key for the user's own server, nor a
    // variable that the user named.
    std::string key = variable(vendor, "_API_KEY");
    if (key.empty() && moved) {
      key = variable(vendor, "_AUTH_TOKEN");
      if (!key.empty())
        settings_.add({Section::providers, entry, "authHeader", "Authorization", Layer::environment, key});
    }
    if (!key.empty() && (moved || !is_pinned)) {
      settings_.add({Section::providers, entry, "apiKeyEnv", key, Layer::environment, key});
    }
  }

  /// The user's entry for the vendor, or else the catalog's.
  std::string entry_for(const CatalogProvider& vendor) const {
    if (settings_.find(Section::providers, vendor.id, "name")) return std::string(vendor.id);
    for (const Setting& setting : settings_.all()) {
      if (setting.section != Section::providers || setting.key != "name" || setting.layer > Layer::user)
        continue;
      const bool own_address = settings_.find(Section::providers, setting.entry, "baseURL");
      if (!own_address && catalog_row_of(settings_, setting.entry) == &vendor) return setting.entry;
    }
    return std::string(vendor.id);
  }

  std::string variable(const CatalogProvider& vendor, std::string_view suffix) const {
    for (const std::string& prefix : split(vendor.variable_prefixes, " ")) {
      if (!environment_.get(concat(prefix, suffix)).empty()) return concat(prefix, suffix);
    }
    return "";
  }

  bool set(Section section, const std::string& entry, const std::string& name, const std::string& variable) {
    const std::string text = environment_.get(variable);
    if (text.empty()) return false;
    const ConfigKey& key = *find_key(section, name);
    try {
      const Json value = key.type == Type::positive ? json::parse_or_null(text) : Json(text);
      settings_.add({section, entry, name, checked_value(key, value), Layer::environment, variable});
    } catch (const Error& error) {
      throw Error(Exit::setup, concat(variable, " ", error.what()));
    }
    return true;
  }

  Settings& settings_;
  const os::Environment& environment_;
};

std::string output_of_provider_command(const std::string& script, const os::Environment& environment) {
  const os::Captured result =
      os::capture({{"/bin/sh", "-c", script}, environment}, "", command_timeout, max_document_size);
  if (result.status != 0) throw Error(Exit::setup, "ZERO_PROVIDER_COMMAND " + result.complaint());
  return result.out;
}

std::vector<Setting> read_provider_command(const os::Environment& environment, const Warn& warn) {
  const std::string source = "ZERO_PROVIDER_COMMAND";
  const std::string script = environment.get(source);
  if (script.empty()) return {};
  Json document = parse_document(output_of_provider_command(script, environment), "the output of " + source);
  if (document.is_object() && !document.contains("providers")) {
    if (!document.contains("name")) document["name"] = "command";
    document = {{"providers", Json::array({document})}};
  }
  std::vector<Setting> settings = read_document(document, Layer::command, source, warn);
  const auto first = std::ranges::find(settings, Section::providers, &Setting::section);
  if (first == settings.end()) throw Error(Exit::setup, source + " printed no provider");
  // This goes first, so that an activeProvider which the command printed comes later and wins.
  settings.insert(settings.begin(),
                  {Section::top, "", "activeProvider", first->entry, Layer::command, source});
  return settings;
}

}  // namespace

Settings load_system_file() {
  const std::string text = text_of(system_file);
  // Either of these would lift the policy in silence.
  for (const Path& path : {Path(system_file), Path(system_file).parent_path()}) {
    if (std::error_code absent;
        text.empty() && std::filesystem::is_symlink(path, absent) && !std::filesystem::exists(path, absent))
      throw Error(Exit::setup, concat(path, " is a link to nothing"));
  }
  const Json document = parse_json_file(text, system_file);
  Settings settings;
  if (document.is_null()) return settings;
  if (const std::optional<std::string> key = json::repeated_key(text))
    throw Error(Exit::setup, concat(system_file, ": an object has the key \"", *key, "\" twice"));
  for (Setting& setting : read_document(document, Layer::system, system_file, nullptr))
    settings.add(std::move(setting));
  return settings;
}

Settings load_user_file(const os::Environment& environment, const Warn& warn) {
  Settings settings = load_system_file();
  if (const Path data = Directories(environment).data; !data.empty())
    settings.model_table = data / "models.tsv";
  for (Setting& setting : read_file(user_file(environment), Layer::user, warn)) {
    undercuts_policy(setting, settings)
        ? warn(concat(setting.source, ": ignoring ", setting.path(), ", since the policy caps dollars"))
        : settings.add(std::move(setting));
  }
  return settings;
}

Settings load(const Path& workspace, const os::Environment& environment, const Warn& warn) {
  Settings settings = load_user_file(environment, warn);
  const std::vector<Setting> from_command = read_provider_command(environment, warn);

  // The provider command's entries count as the user's, so a project may not define part of one.
  Settings users = settings;
  for (const Setting& setting : from_command) users.add(setting);
  for (Setting& setting :
       permitted_settings(read_file(project_file(workspace), Layer::project, warn), users, warn)) {
    settings.add(std::move(setting));
  }
  EnvironmentLayer(settings, environment).add();
  for (const Setting& setting : from_command) {
    if (!undercuts_policy(setting, settings)) settings.add(setting);
  }
  return settings;
}

Json read_json_file(const Path& path) {
  return parse_json_file(text_of(path), path);
}

Json parse_json_file(std::string_view text, const Path& path) {
  return trim(utf8::without_bom(text)).empty() ? Json() : parse_document(text, path);
}

Path user_file(const os::Environment& environment, std::string_view name) {
  const Path directory = Directories(environment).config;
  // cron and su can leave HOME pointing at a directory that this user may not enter.
  const bool reachable = !directory.empty() && (access(directory.c_str(), F_OK) == 0 || errno != EACCES);
  return reachable ? directory / name : Path();
}

Path project_file(const Path& workspace) {
  return workspace / ".zero/config.json";
}

}  // namespace zero::config
