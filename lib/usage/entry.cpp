#include "usage/entry.hpp"

#include <algorithm>
#include "base/error.hpp"
#include "base/flat_json.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace zero::usage {
namespace {

constexpr int ledger_version = 1;
/// Far above any real figure, and low enough that millions of them add up without overflow.
constexpr int64_t largest_figure = 1'000'000'000'000;

constexpr std::pair<std::string_view, int64_t Tokens::*> token_fields[]{
    {"input", &Tokens::input},          {"output", &Tokens::output},
    {"cacheRead", &Tokens::cache_read}, {"cacheWrite", &Tokens::cache_write},
    {"reasoning", &Tokens::reasoning},  {"cacheWrite1h", &Tokens::cache_write_1h},
};

std::string* text_field(LedgerEntry& entry, std::string_view key) {
  if (key == "request") return &entry.request;
  if (key == "at") return &entry.at;
  if (key == "model") return &entry.model;
  if (key == "session") return &entry.payer.session;
  if (key == "project") return &entry.payer.project;
  if (key == "provider") return &entry.payer.provider;
  return key == "job" ? &entry.payer.job : nullptr;
}

void take_number(LedgerEntry& entry, std::string_view key, int64_t number) {
  const int64_t count = std::clamp<int64_t>(number, 0, largest_figure);
  for (const auto& [name, field] : token_fields) {
    if (key == name) entry.tokens.*field = count;
  }
  if (key == "costNanos") entry.cost = Money{count};
  if (key == "savedNanos") entry.saved = {std::clamp(number, -largest_figure, largest_figure)};
  if (key == "estimated") entry.estimated = number != 0;
  if (key == "failed") entry.failed = number != 0;
  if (key == "version") refuse_if_newer("an entry in the ledger", number, ledger_version);
}

}  // namespace

void LedgerEntry::set_tokens(const Tokens& used, const std::optional<Price>& price) {
  tokens = used;
  cost = price ? std::optional(price->of(used)) : std::nullopt;
  saved = price ? price->of({.input = used.prompt(), .output = used.output}) - *cost : Money();
}

std::string LedgerEntry::to_json() const {
  json::FlatWriter writer;
  writer.number("version", ledger_version)
      .text("request", request)
      .text("at", at)
      .text("session", payer.session);
  writer.text("project", payer.project)
      .text("job", payer.job)
      .text("provider", payer.provider)
      .text("model", model);
  for (const auto& [name, field] : token_fields) {
    if (tokens.*field > 0) writer.number(name, tokens.*field);
  }
  if (cost) writer.number("costNanos", cost->nanos);
  if (saved.nanos != 0) writer.number("savedNanos", saved.nanos);
  return writer.flag("estimated", estimated).flag("failed", failed).finish();
}

bool LedgerEntry::read_json(std::string_view line) {
  for (std::string* text :
       {&request, &at, &model, &payer.session, &payer.project, &payer.job, &payer.provider})
    text->clear();
  tokens = {};
  cost.reset();
  saved = {};
  estimated = failed = false;
  json::FlatReader reader(line);
  while (reader.next()) {
    if (reader.text().empty()) {
      take_number(*this, reader.key(), reader.number());
    } else if (std::string* field = text_field(*this, reader.key())) {
      *field = reader.text();
    }
  }
  return reader.is_whole() && at.size() >= 20 && at[4] == '-' && at[7] == '-';
}

}  // namespace zero::usage
