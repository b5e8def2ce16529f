#include "usage/report_text.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include "base/ascii.hpp"
#include "base/columns.hpp"
#include "base/csv_cell.hpp"
#include "base/json.hpp"

namespace zero::usage {
namespace {

/// Rounded away from 0, so that a little never shows as nothing.
std::string decimal_dollars(Money money, int decimals) {
  int64_t unit = 1'000'000'000;
  int64_t scale = 1;
  for (int i = 0; i < decimals; ++i, unit /= 10) scale *= 10;
  const int64_t units = (std::abs(money.nanos) + (std::abs(money.nanos) < unit ? unit - 1 : unit / 2)) / unit;
  return concat(money.nanos < 0 ? "-" : "", units / scale, ".",
                std::to_string(scale + units % scale).substr(1));
}

std::string dollars_shown(Money money) {
  return concat(money.nanos < 0 ? "-$" : "$", decimal_dollars({std::abs(money.nanos)}, 4));
}

Strings table_row(std::string_view name, const Totals& totals) {
  const std::string cost = !totals.known_cost()
                               ? "unknown"
                               : dollars_shown(totals.cost) + (totals.unpriced > 0 ? " + unknown" : "");
  return {name.empty() ? "(none)" : std::string(name),
          concat(totals.requests),
          concat(totals.tokens.prompt()),
          concat(totals.tokens.cache_read),
          concat(totals.tokens.output),
          cost,
          totals.known_cost() ? dollars_shown(totals.saved) : "unknown"};
}

std::string bar_of(double share, size_t cells) {
  constexpr std::string_view eighths[]{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto length = static_cast<size_t>(std::ceil(share * static_cast<double>(cells * 8)));
  std::string bar;
  for (size_t i = 0; i < length / 8; ++i) bar += "█";
  return bar.append(eighths[length % 8]);
}

std::vector<std::pair<std::string_view, int64_t>> counts_of(const Totals& totals) {
  const Tokens& tokens = totals.tokens;
  return {{"requests", totals.requests},
          {"failedRequests", totals.failed},
          {"estimatedRequests", totals.estimated},
          {"unpricedRequests", totals.unpriced},
          {"inputTokens", tokens.prompt()},
          {"cachedInputTokens", tokens.cache_read},
          {"cacheWriteTokens", tokens.cache_write + tokens.cache_write_1h},
          {"outputTokens", tokens.output},
          {"reasoningTokens", tokens.reasoning},
          {"totalTokens", tokens.total()}};
}

Json totals_json(const Totals& totals) {
  Json fields{{"totalCost", totals.known_cost() ? Json(totals.cost.dollars()) : Json()},
              {"cacheSavings", totals.saved.dollars()}};
  for (const auto& [name, count] : counts_of(totals)) fields[name] = count;
  return fields;
}

std::string_view key_of(const Report& report) {
  return report.grouping() == Grouping::day ? "date" : name_of(report.grouping());
}

}  // namespace

std::string as_table(const Report& report, size_t bar_cells) {
  const auto groups = report.groups();
  const bool by_cost = report.total().cost.nanos > 0;
  const auto weight = [&](const Totals& totals) {
    return static_cast<double>(by_cost ? totals.cost.nanos : totals.tokens.total());
  };
  double heaviest = 1;
  for (const auto& [name, totals] : groups) heaviest = std::max(heaviest, weight(*totals));
  std::vector<Strings> rows{
      {std::string(name_of(report.grouping())), "requests", "in", "cached", "out", "cost", "saved"}};
  for (const auto& [name, totals] : groups)
    rows.emplace_back(table_row(name, *totals)).push_back(bar_of(weight(*totals) / heaviest, bar_cells));
  const Totals& total = report.total();
  rows.push_back(table_row("total", total));
  if (report.grouping() == Grouping::day || report.grouping() == Grouping::month) rows[0][0] += " (UTC)";
  std::string text = format_table(rows);
  if (total.unpriced > 0)
    text += concat("The cost of ", count_of(total.unpriced, "request"),
                   " is unknown, since the model had no price.\n");
  if (total.estimated > 0)
    text += concat("The tokens of ", count_of(total.estimated, "request"),
                   " are estimated, since the provider gave no count.\n");
  return text;
}

std::string as_csv(const Report& report) {
  std::string text(key_of(report));
  for (const auto& [name, count] : counts_of({})) text += concat(",", name);
  text += ",totalCost,cacheSavings\n";
  for (const auto& [group, totals] : report.groups()) {
    text += csv::inert_cell(group);
    for (const auto& [name, count] : counts_of(*totals)) text += concat(",", count);
    text += concat(",", totals->known_cost() ? decimal_dollars(totals->cost, 9) : "unknown", ",",
                   decimal_dollars(totals->saved, 9), "\n");
  }
  return text;
}

std::string as_json(const Report& report) {
  // A bucket at a time, since a tree of them all would take ten times the memory.
  std::string text = "{\"buckets\": [";
  for (const auto& [name, totals] : report.groups()) {
    Json bucket = totals_json(*totals);
    bucket[key_of(report)] = name;
    text += concat(text.ends_with('[') ? "\n  " : ",\n  ", json::dump(bucket));
  }
  return concat(text, "],\n \"total\": ", json::dump(totals_json(report.total())),
                ",\n \"costEstimated\": true}\n");
}

}  // namespace zero::usage
