#include "config/model_table.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "base/version.hpp"
#include "config/model_names.hpp"
#include "os/file.hpp"

namespace zero::config {
namespace {

constexpr int table_format = 1;
constexpr std::string_view table_start = "# zero's models, version ";
constexpr std::string_view table_legend =
    "# From the catalog of models.dev, which is under the MIT licence. Prices are dollars for a million "
    "tokens.\n"
    "# provider, id, window, most output, vision, efforts; prices of input, cache reads, cache writes and "
    "output;\n"
    "# the size from which a prompt costs more, and then its prices of input and output in percent\n";
constexpr size_t table_columns = 13;
constexpr double highest_price = 1e6;

using namespace std::string_view_literals;

/// The files models_added.tsv and models.tsv, which the build joins.
constexpr std::string_view built_in_rows =
#include "model_rows.inc"
    ;

/// The providers that models.dev calls by another name.
constexpr std::pair<std::string_view, std::string_view> public_names[]{
    {"together", "togetherai"}, {"fireworks", "fireworks-ai"}, {"dashscope", "alibaba"},
    {"moonshot", "moonshotai"}, {"nvidia-nim", "nvidia"},      {"bedrock", "amazon-bedrock"},
    {"vertex", "google-vertex"}};

/// Public catalogs go on listing these, but their providers answer that they are gone.
constexpr std::pair<std::string_view, std::string_view> retired_models[]{
    {"anthropic", "claude-opus-4-1 claude-sonnet-4-5"},
    {"together", "gpt-oss-120b"},
    {"nvidia-nim", "gpt-oss-120b"}};

std::optional<Money> parse_price(std::string_view text) {
  double dollars = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), dollars);
  const bool is_sound = error == std::errc() && end == text.end() && dollars >= 0 && dollars < highest_price;
  return is_sound ? std::optional(Money::from_dollars(dollars)) : std::nullopt;
}

/// Calls `take` with each sound row that starts with `start`, until it returns true.
void visit_rows(std::string_view update, std::string_view start, const auto& take) {
  const std::string needle = concat("\n", start);
  for (std::string_view rest : {update, built_in_rows}) {
    while (const void* found = memmem(rest.data(), rest.size(), needle.data(), needle.size())) {
      rest.remove_prefix(static_cast<const char*>(found) - rest.data() + 1);
      std::optional<ModelInfo> row = parse_model_row(cut(rest, '\n').first);
      if (row && take(std::move(*row))) return;
    }
  }
}

bool lists(const Json& object, std::string_view key, std::string_view word) {
  const Json& list = json::items(object, key);
  return std::find(list.begin(), list.end(), word) != list.end();
}

bool is_usable(std::string_view provider, const std::string& id, const Json& model) {
  const auto is_retired = [&](const auto& row) {
    return row.first == provider && is_one_of(plain_name(id), row.second);
  };
  const Json& outputs = json::items(json::member(model, "modalities"), "output");
  return json::flag(model, "tool_call") && json::text(model, "status") != "deprecated" &&
         (outputs.empty() || outputs == Json::array({"text"})) && !id.empty() &&
         std::ranges::all_of(id, [](char c) { return c > ' ' && c < 0x7F && c != ')'; }) &&
         std::ranges::none_of(retired_models, is_retired);
}

std::string efforts_of(const Json& model) {
  Strings levels;
  for (const Json& option : json::items(model, "reasoning_options")) {
    for (const Json& level : json::items(option, "values")) {
      if (level.is_string() && parse_effort(level.get<std::string>())) levels.push_back(level);
    }
  }
  return levels.empty() ? "-" : join(levels, ",");
}

/// Where a provider names no price for its cache, that costs what input does.
Strings price_cells(const Json& cost) {
  Strings cells;
  for (const std::string_view key : {"input", "cache_read", "cache_write", "output"}) {
    const Json& own = json::member(cost, key);
    const Json& price = key.starts_with("cache") && !(own > 0) ? json::member(cost, "input") : own;
    cells.push_back(price.is_number() ? json::dump(price) : "-");
  }
  return cells;
}

Strings long_prompt_cells(const std::string& id, const Json& cost) {
  const Json& tier = json::first(json::member(cost, "tiers"));
  const Json& higher = tier.is_object() ? tier : json::member(cost, "context_over_200k");
  const auto percent = [&](const char* key) {
    const Json& usual = json::member(cost, key);
    const Json& raised = json::member(higher, key);
    const bool is_known = usual.is_number() && raised.is_number() && usual > 0;
    return concat(is_known ? std::lround(100 * raised.get<double>() / usual.get<double>()) : 100);
  };
  if (!higher.is_object()) return {"-", "-", "-"};
  const int64_t usual_size = maker_of(id) == "openai" ? 272'000 : 200'000;
  return {concat(json::count(json::member(tier, "tier"), "size", usual_size)), percent("input"),
          percent("output")};
}

std::string row_from(std::string_view provider, const std::string& id, const Json& model) {
  const Json& limit = json::member(model, "limit");
  const Json& cost = json::member(model, "cost");
  const Json& modalities = json::member(model, "modalities");
  const bool is_blind = modalities.contains("input") && !lists(modalities, "input", "image");
  return concat(provider, "\t", id, "\t", json::count(limit, "input", json::count(limit, "context")), "\t",
                json::count(limit, "output"), is_blind ? "\tno\t" : "\tyes\t", efforts_of(model), "\t",
                join(price_cells(cost), "\t"), "\t", join(long_prompt_cells(id, cost), "\t"), "\n");
}

}  // namespace

ModelTable::ModelTable(const Path& update) : update_(update.empty() ? "" : os::read_or_empty(update)) {
  if (!update_.starts_with(table_start)) return;
  const std::string_view version = cut(update_, '\n').first.substr(table_start.size());
  refuse_if_newer(update.native(), parse_count(version).value_or(0), table_format);
}

std::optional<ModelInfo> ModelTable::find(std::string_view provider, std::string_view start) const {
  std::optional<ModelInfo> first;
  visit_rows(update_, concat(provider, "\t", start), [&](ModelInfo row) {
    first = std::move(row);
    return true;
  });
  return first;
}

std::vector<ModelInfo> ModelTable::all_of(std::string_view provider) const {
  std::vector<ModelInfo> all;
  visit_rows(update_, concat(provider, "\t"), [&](ModelInfo row) {
    if (std::ranges::find(all, row.id, &ModelInfo::id) == all.end()) all.push_back(std::move(row));
    return false;
  });
  std::ranges::sort(all, {}, &ModelInfo::id);
  return all;
}

std::optional<ModelInfo> parse_model_row(std::string_view line) {
  const Strings cells = split(line, "\t\r");
  if (cells.size() != table_columns) return std::nullopt;
  const auto count = [&](size_t column) {
    return std::min<int64_t>(parse_count(cells[column]).value_or(0), INT32_MAX);
  };
  ModelInfo model{.id = cells[1],
                  .provider = cells[0],
                  .context_window = count(2),
                  .max_output = count(3),
                  .vision = cells[4] != "no"};
  for (const std::string& name : split(cells[5], ",")) {
    if (const std::optional<Effort> level = parse_effort(name)) model.efforts.push_back(*level);
  }
  const std::array prices{parse_price(cells[6]), parse_price(cells[7]), parse_price(cells[8]),
                          parse_price(cells[9])};
  if (std::ranges::count(prices, std::optional<Money>()) > 0) return model;
  model.price = Price{*prices[0], *prices[1], *prices[2], *prices[3]};
  if (count(10) > 0 && count(11) > 0 && count(12) > 0)
    model.price->long_prompt = {count(10), count(11), count(12)};
  return model;
}

std::string model_table_from(const Json& catalog) {
  std::string rows;
  for (const CatalogProvider& provider : catalog_providers()) {
    const auto* renamed =
        std::ranges::find(public_names, provider.id, [](const auto& pair) { return pair.first; });
    const bool is_local = provider.key_variables.empty() && provider.cloud == Cloud::none;
    const Json& models = json::member(
        json::member(catalog, renamed == std::end(public_names) ? provider.id : renamed->second), "models");
    if (is_local || !models.is_object()) continue;
    for (const auto& [id, model] : models.items()) {
      if (is_usable(provider.id, id, model)) rows += row_from(provider.id, id, model);
    }
  }
  if (rows.empty())
    throw Error(Exit::usage, "it lists no model that calls tools; give a catalog like models.dev's api.json");
  return concat(table_start, table_format, "\n", table_legend, rows);
}

}  // namespace zero::config
