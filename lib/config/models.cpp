#include "config/models.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/wildcard.hpp"

namespace zero::config {
namespace {

void apply_prices(ModelInfo& model, const Settings& settings, const std::string& entry) {
  const auto price = [&](std::string_view key) {
    const std::optional<double> dollars = settings.get<double>(Section::models, entry, key);
    return dollars ? std::optional(Money::from_dollars(*dollars)) : std::nullopt;
  };
  const auto input = price("inputPrice");
  const auto output = price("outputPrice");
  const auto cache_read = price("cacheReadPrice");
  const auto cache_write = price("cacheWritePrice");
  if (!input && !output && !cache_read && !cache_write) return;
  if (!model.price && !(input && output)) {
    throw Error(Exit::setup, concat(settings.find(Section::models, entry, "id")->source, ": models.", entry,
                                    " needs both inputPrice and outputPrice"));
  }
  if (!model.price) model.price = Price{*input, *input, *input, *output};
  model.price->input = input.value_or(model.price->input);
  model.price->output = output.value_or(model.price->output);
  model.price->cache_read = cache_read.value_or(model.price->cache_read);
  model.price->cache_write = cache_write.value_or(model.price->cache_write);
}

void apply_settings(ModelInfo& model, const Settings& settings, const std::string& entry) {
  const auto update = [&]<typename Type>(Type& field, std::string_view key) {
    field = settings.get<Type>(Section::models, entry, key).value_or(field);
  };
  update(model.aliases, "aliases");
  update(model.context_window, "contextWindow");
  update(model.max_output, "maxOutput");
  if (settings.find(Section::models, entry, "maxOutput")) model.max_output_is_configured = true;
  update(model.vision, "vision");
  apply_prices(model, settings, entry);
}

/// "claude-haiku-4-5-20251001" and "gpt-4.1-2025-04-14".
bool is_snapshot_of(const std::string& name, const std::string& id) {
  const std::string date = name.starts_with(id) ? replace_all(name.substr(id.size()), "-", "") : "";
  return date.size() == 8 && wildcard_match("20[0-9][0-9][01][0-9][0-3][0-9]", date);
}

/// By id or, failing that, by alias.
auto find_listed(std::vector<ModelInfo>& all, const std::string& name) {
  const auto has_alias = [&](const ModelInfo& model) {
    return std::ranges::find(model.aliases, name) != model.aliases.end();
  };
  const auto exact = std::ranges::find(all, name, &ModelInfo::id);
  return exact != all.end() ? exact : std::ranges::find_if(all, has_alias);
}

ModelInfo unlisted(const std::vector<ModelInfo>& all, const std::string& name) {
  const auto family =
      std::ranges::find_if(all, [&](const ModelInfo& model) { return is_snapshot_of(name, model.id); });
  ModelInfo model = family != all.end() ? *family : ModelInfo();
  model.id = name;
  model.aliases.clear();
  return model;
}

}  // namespace

std::vector<ModelInfo> models(const Settings& settings) {
  std::vector<ModelInfo> all = catalog_models();
  for (const std::string& entry : settings.entries(Section::models)) {
    const auto listed = find_listed(all, entry);
    apply_settings(listed != all.end() ? *listed : all.emplace_back(unlisted(all, entry)), settings, entry);
  }
  return all;
}

ModelInfo find_model(const Settings& settings, const std::string& name) {
  std::vector<ModelInfo> all = models(settings);
  const auto listed = find_listed(all, name);
  return listed != all.end() ? *listed : unlisted(all, name);
}

bool is_family_name(const Settings& settings, const std::string& name) {
  if (!is_one_of(name, "haiku sonnet opus fable")) return false;
  std::vector<ModelInfo> all = models(settings);
  return find_listed(all, name) == all.end();
}

std::string model_of_family(const std::string& family, const std::string& own) {
  for (const ModelInfo& model : own.starts_with("claude-") ? catalog_models() : std::vector<ModelInfo>()) {
    if (model.id.starts_with("claude-" + family)) return model.id;
  }
  return own;
}

}  // namespace zero::config
