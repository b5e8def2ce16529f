#include <nlohmann/json.hpp>

#include "command.hpp"
#include "config/keys.hpp"
#include "config/load.hpp"
#include "config/models.hpp"
#include "config/provider.hpp"
#include "inspection.hpp"
#include "setup/grants.hpp"

namespace zero::cmd {
namespace {

constexpr Option config_options[]{json_option, cwd_option};

/// A secret setting is withheld by its key, whatever its value looks like.
Json shown_value(const config::Setting& setting) {
  if (setting.key == "baseURL") return net::Url::parse(std::get<std::string>(setting.value)).shown();
  if (setting.key == "url") return cut(std::get<std::string>(setting.value), '?').first;
  Json value = std::visit([](const auto& held) { return Json(held); }, setting.value);
  if (config::find_key(setting.section, setting.key)->secret) {
    for (Json& part : value) part = mask::placeholder;
  }
  return value;
}

Exit run_config(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const config::Settings& settings = inspection.settings();
  // Building these lists finds faults that involve several keys, such as a provider kind with no address.
  const std::vector<config::Provider> providers = config::providers(settings);
  if (const config::Setting* active = settings.find(config::Section::top, "", "activeProvider"))
    config::find_provider(providers, std::get<std::string>(active->value), Exit::setup, active->source);
  config::models(settings, {});
  setup::check_policy(settings);
  setup::check_grants({}, settings);

  Json list = Json::array();
  std::vector<Strings> table{{"KEY", "VALUE", "FROM"}};
  for (const config::Setting& setting : settings.all()) {
    const bool only_names_entry = setting.key == "name" || setting.key == "id";
    const bool layers_add_up =
        is_one_of(setting.key, "ask allowRun askRun denyRun allowNet allowSockets secrets");
    const bool is_overridden =
        !layers_add_up && settings.find(setting.section, setting.entry, setting.key) != &setting;
    if (only_names_entry || is_overridden) continue;
    const Json value = shown_value(setting);
    list.push_back({{"key", setting.path()}, {"value", value}, {"source", setting.source}});
    table.push_back(
        {setting.path(), value.is_string() ? value.get<std::string>() : json::dump(value), setting.source});
  }
  const Path user_file = config::user_file(environment);
  const Path project_file = config::project_file(inspection.setup().directory);
  if (list.empty())
    table = {{concat("Nothing is set in the environment, ", user_file, user_file.empty() ? "" : " or ",
                     project_file)}};
  inspection.print({{"settings", list}, {"userFile", user_file}, {"projectFile", project_file}}, table);
  return Exit::done;
}

}  // namespace

extern const Command config_command{
    .name = "config",
    .summary = "check the config, and show each setting with its source",
    .syntax =
        {.usage = "config [OPTION...]",
         .description =
             R"(Shows the settings in force and where each comes from, with secrets withheld. Exits 3 if any is wrong.
From low to high, the layers are: /etc/zero/config.json, ~/.config/zero/config.json, the workspace's .zero/config.json,
the environment, ZERO_PROVIDER_COMMAND, and flags. A config.json looks like this:

  {"autonomy": "low", "maxTurns": 40, "activeProvider": "local",
   "providers": [{"name": "local", "baseURL": "http://127.0.0.1:8080/v1", "model": "qwen"}],
   "models": [{"id": "qwen", "contextWindow": 32768, "inputPrice": 0, "outputPrice": 0}]})",
         .options = config_options,
         .examples = "zero config\nzero config -C ~/src/app --json"},
    .run = run_config,
};

}  // namespace zero::cmd
