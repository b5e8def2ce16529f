#include "config/models.hpp"

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "config/load.hpp"
#include "config/model_table.hpp"
#include "inspection.hpp"
#include "net/http_client.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

constexpr Option models_options[]{
    {"provider", 0, "NAME", "those that this provider serves, or all (default:\nthose of the large makers)"},
    json_option,
    cwd_option};

constexpr const char* public_catalog = "https://models.dev/api.json";
constexpr size_t largest_catalog = 64 * MiB;

Json json_of(const config::ModelInfo& model) {
  Json fields{
      {"id", model.id}, {"provider", model.provider}, {"aliases", model.aliases}, {"vision", model.vision}};
  fields["tiers"] = model.has_flex ? Strings{"standard", "flex"} : Strings{"standard"};
  for (const Effort effort : model.efforts) fields["efforts"].push_back(name_of(effort));
  if (model.context_window > 0) fields["contextWindow"] = model.context_window;
  if (model.max_output > 0) fields["maxOutput"] = model.max_output;
  if (!model.price) return fields;
  const Price& price = *model.price;
  fields.update({{"inputPrice", price.input.dollars()},
                 {"cacheReadPrice", price.cache_read.dollars()},
                 {"cacheWritePrice", price.cache_write.dollars()},
                 {"outputPrice", price.output.dollars()}});
  if (const Price::LongPrompt& tier = price.long_prompt; tier.above > 0) {
    fields["longPrompt"] = {
        {"above", tier.above}, {"inputPercent", tier.input_percent}, {"outputPercent", tier.output_percent}};
  }
  return fields;
}

Strings row_of(const config::ModelInfo& model) {
  const auto size = [](int64_t tokens) { return tokens > 0 ? std::to_string(tokens) : "-"; };
  const auto price = [&](Money Price::*of) { return model.price ? (*model.price.*of).shown() : "unknown"; };
  return {model.id,
          model.provider.empty() ? "-" : model.provider,
          size(model.context_window),
          size(model.max_output),
          price(&Price::input),
          price(&Price::cache_read),
          price(&Price::cache_write),
          price(&Price::output)};
}

Strings providers_to_list(const Arguments& arguments, const config::Settings& settings) {
  const std::optional<std::string> name = arguments.value("provider");
  if (!name) return {"openai", "anthropic", "google", "deepseek", "xai"};
  if (*name != "all") {
    const std::vector<config::Provider> providers = config::providers(settings);
    return {config::find_provider(providers, *name, Exit::usage, "--provider").based_on};
  }
  Strings all;
  for (const config::CatalogProvider& provider : config::catalog_providers()) all.emplace_back(provider.id);
  return all;
}

Exit list_models(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  Json list = Json::array();
  std::vector<Strings> table{
      {"MODEL", "PROVIDER", "WINDOW", "MAX OUT", "IN", "CACHE READ", "CACHE WRITE", "OUT"}};
  for (const config::ModelInfo& model :
       config::models(inspection.settings(), providers_to_list(arguments, inspection.settings()))) {
    list.push_back(json_of(model));
    table.push_back(row_of(model));
  }
  inspection.print({{"models", list}}, table);
  return Exit::done;
}

std::string download(const std::string& url, const os::Environment& environment) {
  net::HttpClient client(environment, {});
  net::Response& response = client.send({"GET", net::Url::parse(url)});
  if (response.status() != 200)
    throw Error(response.status() >= 500 ? Exit::try_later : Exit::setup, concat("HTTP ", response.status()));
  return response.read_up_to(largest_catalog, 1min);
}

Exit update_models(const Arguments& arguments, const os::Environment& environment) {
  const Path file = config::load_user_file(environment, [](const std::string&) {}).model_table;
  if (file.empty()) throw Error(Exit::setup, "there is nowhere to keep the table; set HOME");
  const std::string source = arguments.operands().empty() ? public_catalog : arguments.operands().front();
  const bool is_url = source.starts_with("https://") || source.starts_with("http://");
  std::string table;
  try {
    table = config::model_table_from(
        json::parse(is_url ? download(source, environment) : os::read_named_input(source, largest_catalog)));
  } catch (const Error& error) {
    throw Error(error.exit() == Exit::failure ? Exit::usage : error.exit(),
                concat(is_url ? net::Url::parse(source).shown() : source, ": ", error.what()));
  }
  os::write_private_file(file, table);
  const auto rows =
      std::ranges::count_if(split(table, "\n"), [](const std::string& line) { return line[0] != '#'; });
  os::print(concat("Stored ", count_of(rows, "model"), " in ", file, "\n"));
  return Exit::done;
}

constexpr Command models_verbs[]{
    {.name = "list",
     .summary = "list them; the default",
     .syntax = {.usage = "models [list] [OPTION...]", .options = models_options},
     .run = list_models},
    {.name = "update",
     .summary = "refresh them from models.dev, or from a catalog in its format",
     .syntax = {.usage = "models update [FILE|URL]", .operands = {0, 1}},
     .run = update_models},
};

}  // namespace

extern const Command models_command{
    .name = "models",
    .summary = "list the models whose windows and prices are known",
    .syntax = {.usage = "models [list|update] [OPTION...]",
               .description =
                   R"(Lists the built-in and configured models. Prices are in US dollars for a million tokens.
-m takes any other id too, but --max-cost needs a price. Only update contacts a server.)",
               .examples = "zero models\nzero models --provider groq\nzero models update\nzero models --json "
                           "| jq -r '.models[] | select(.outputPrice and "
                           ".outputPrice < 3).id'"},
    .verbs = models_verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd
