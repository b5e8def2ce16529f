#include "config/models.hpp"

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "inspection.hpp"

namespace zero::cmd {
namespace {

constexpr Option models_options[]{json_option, cwd_option};

Json json_of(const config::ModelInfo& model) {
  Json fields{
      {"id", model.id}, {"provider", model.provider}, {"aliases", model.aliases}, {"vision", model.vision}};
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

Exit list_models(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  Json list = Json::array();
  std::vector<Strings> table{
      {"MODEL", "MAKER", "WINDOW", "MAX OUT", "IN", "CACHE READ", "CACHE WRITE", "OUT"}};
  for (const config::ModelInfo& model : config::models(inspection.settings())) {
    list.push_back(json_of(model));
    table.push_back(row_of(model));
  }
  inspection.print({{"models", list}}, table);
  return Exit::done;
}

constexpr Command models_verbs[]{
    {.name = "list",
     .summary = "list them; the default",
     .syntax = {.usage = "models [list] [OPTION...]", .options = models_options},
     .run = list_models},
};

}  // namespace

extern const Command models_command{
    .name = "models",
    .summary = "list the models whose windows and prices are known",
    .syntax = {.usage = "models [list] [OPTION...]",
               .description =
                   R"(Lists the built-in and configured models. Prices are in US dollars for a million tokens.
-m takes any other id too, but --max-cost needs a price. No server is contacted.)",
               .examples = "zero models\nzero models --json | jq -r '.models[] | select(.outputPrice and "
                           ".outputPrice < 3).id'"},
    .verbs = models_verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd
