#include "config/models.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "config/model_names.hpp"
#include "config/model_table.hpp"

namespace zero::config {
namespace {

constexpr std::string_view claude_families = "haiku sonnet opus fable";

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

/// An entry for a plain name holds for all its spellings, and one for the very id goes on top.
void complete(ModelInfo& model, const Settings& settings) {
  add_traits(model);
  const Strings entries = settings.entries(Section::models);
  const std::string name = plain_name(model.id);
  for (const std::string& entry : entries) {
    const bool is_plain = entry == name || replace_all(entry, ".", "-") == name;
    if (is_plain && entry != model.id) apply_settings(model, settings, entry);
  }
  if (std::ranges::count(entries, model.id) > 0) apply_settings(model, settings, model.id);
}

std::optional<std::string> entry_called(const Settings& settings, const std::string& name) {
  if (settings.find(Section::models, name, "id")) return name;
  for (const std::string& entry : settings.entries(Section::models)) {
    const auto aliases = settings.get<Strings>(Section::models, entry, "aliases");
    if (aliases && std::ranges::count(*aliases, name) > 0) return entry;
  }
  return std::nullopt;
}

std::string newest_of(const ModelTable& table, const std::string& family) {
  std::string newest;
  for (const ModelInfo& model : table.all_of("anthropic")) {
    const bool is_member = model.id.starts_with("claude-" + family) && model.id == plain_name(model.id);
    if (is_member && strverscmp(model.id.c_str(), newest.c_str()) > 0) newest = model.id;
  }
  return newest;
}

/// A maker's own name for a model, as `provider` takes it.
std::string spelt_for(std::string_view provider, const std::string& name, const ModelTable& table) {
  const std::string_view maker = maker_of(name);
  if (maker.empty() || name.find_first_of("/@:") != npos || contains(name, concat(maker, "."))) return name;
  if (maker != "anthropic")
    return provider == "openrouter" ? concat(maker == "xai" ? "x-ai" : maker, "/", name) : name;
  // People, and the Go program, write claude-haiku-4.5 for claude-haiku-4-5.
  std::string id = replace_all(name, ".", "-");
  if (provider == "bedrock") {
    const std::string profile = "global.anthropic." + id;
    const std::optional<ModelInfo> listed = table.find(provider, profile + "-");
    return listed && plain_name(listed->id) == plain_name(id) ? listed->id : profile;
  }
  if (provider != "openrouter") return table.find(maker, id + '\t') ? id : name;
  id = plain_name(id);
  if (const size_t dash = id.rfind('-'); parse_count(id.substr(dash - 1, 1))) id[dash] = '.';
  return "anthropic/" + id;
}

ModelInfo listed_figures(const ModelTable& table, std::string_view provider, const std::string& id) {
  std::optional<ModelInfo> own = provider.empty() ? std::nullopt : table.find(provider, id + '\t');
  const std::string_view maker = maker_of(id);
  std::optional<ModelInfo> makers = maker.empty() ? std::nullopt : table.find(maker, plain_name(id) + '\t');
  if (own && makers && own->max_output == 0) own->max_output = makers->max_output;
  if (own) return *own;
  // Bedrock charges a tenth more for keeping requests within a region.
  const bool is_regional = contains(id, ".anthropic.") && !contains(id, "global.");
  if (makers && makers->price && is_regional) makers->price = makers->price->scaled(110);
  return makers.value_or(ModelInfo());
}

}  // namespace

std::vector<ModelInfo> models(const Settings& settings, const Strings& providers) {
  const ModelTable table(settings.model_table);
  std::vector<ModelInfo> all;
  for (const std::string& provider : providers)
    std::ranges::move(table.all_of(provider), std::back_inserter(all));
  for (ModelInfo& model : all) complete(model, settings);
  for (const std::string& family : split(claude_families, " ")) {
    const auto newest = std::ranges::find(all, newest_of(table, family), &ModelInfo::id);
    if (newest != all.end() && is_family_name(settings, family)) newest->aliases.push_back(family);
  }
  for (const std::string& entry : settings.entries(Section::models)) {
    ModelInfo model = find_model(settings, entry);
    if (std::ranges::find(all, model.id, &ModelInfo::id) == all.end()) all.push_back(std::move(model));
  }
  return all;
}

ModelInfo find_model(const Settings& settings, const std::string& name, const Provider& provider) {
  const ModelTable table(settings.model_table);
  // A user's own gateway may have a model that is called sonnet.
  const bool serves_claude = provider.name.empty() || provider.format == WireFormat::messages ||
                             provider.cloud != Cloud::none || provider.based_on == "openrouter";
  const std::string wanted = serves_claude && is_family_name(settings, name)
                                 ? newest_of(table, name)
                                 : entry_called(settings, name).value_or(name);
  const std::string id = spelt_for(provider.based_on, wanted, table);
  ModelInfo model = listed_figures(table, provider.based_on, id);
  model.id = id;
  complete(model, settings);
  return model;
}

bool is_family_name(const Settings& settings, const std::string& name) {
  return is_one_of(name, claude_families) && !entry_called(settings, name);
}

std::string model_of_family(const Settings& settings, const std::string& family, const std::string& own) {
  return maker_of(own) == "anthropic" ? newest_of(ModelTable(settings.model_table), family) : own;
}

}  // namespace zero::config
