#include "usage/standing.hpp"

namespace zero::usage {

bool SharedCap::covers(const Entry& entry, std::string_view today) const {
  return today.starts_with(monthly ? entry.month() : entry.day()) && (job.empty() || job == entry.payer.job);
}

std::vector<SharedCap> configured_caps(const config::Settings& settings) {
  std::vector<SharedCap> caps;
  for (const std::string key : {"budget.daily", "budget.monthly"}) {
    if (const auto dollars = settings.get<double>(key))
      caps.push_back({key, Money::from_dollars(*dollars), key == "budget.monthly"});
  }
  return caps;
}

std::string Standing::Line::shown() const {
  return concat(spent.shown(), " of ", cap.name, " (", cap.amount.shown(), ") is spent ",
                cap.monthly ? "this month" : "today");
}

Standing::Standing(const std::vector<SharedCap>& caps) {
  for (const SharedCap& cap : caps) lines_.push_back({cap});
}

void Standing::update(const Ledger& ledger, std::string_view today, const std::vector<Entry>& reservations) {
  if (std::exchange(today_, today) != today) {
    offset_ = 0;
    for (Line& line : lines_) line = {line.cap};
  }
  const auto count = [&](const Entry& entry) {
    for (Line& line : lines_) {
      if (!line.cap.covers(entry, today)) continue;
      line.spent.nanos += entry.cost.value_or(Money()).nanos;
      if (!entry.cost && entry.tokens.total() > 0) ++line.unpriced;
    }
  };
  offset_ = ledger.read(today.substr(0, 7), offset_, count, damage);
  for (Line& line : lines_) {
    line.reserved = {};
    for (const Entry& entry : reservations) {
      if (line.cap.covers(entry, today)) line.reserved.nanos += entry.cost.value_or(Money()).nanos;
    }
  }
}

}  // namespace zero::usage
