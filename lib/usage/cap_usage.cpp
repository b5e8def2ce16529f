#include "usage/cap_usage.hpp"
#include <algorithm>

namespace zero::usage {

bool SharedCap::covers(std::string_view day, std::string_view spender, std::string_view today) const {
  return today.starts_with(monthly ? day.substr(0, 7) : day) && (job.empty() || job == spender);
}

Tokens costliest_prompt(int64_t estimate, const Price& price) {
  const int64_t size = estimate + estimate / 4;
  return price.cache_write > price.input ? Tokens{.cache_write = size} : Tokens{.input = size};
}

std::vector<SharedCap> configured_caps(const config::Settings& settings) {
  std::vector<SharedCap> caps;
  for (const std::string key :
       {"budget.daily", "budget.monthly", "policy.budgetDaily", "policy.budgetMonthly"}) {
    if (const auto dollars = settings.get<double>(key))
      caps.push_back(
          {key, Money::from_dollars(*dollars), key.ends_with("onthly"), "", key.starts_with("policy.")});
  }
  return caps;
}

std::string CapUsage::Line::shown() const {
  return concat(spent.shown(), " of ", cap.name, " (", cap.amount.shown(), ") is spent ",
                cap.monthly ? "this month" : "today");
}

CapUsage::CapUsage(const std::vector<SharedCap>& caps) {
  for (const SharedCap& cap : caps) lines_.push_back({cap});
}

void CapUsage::update(const Ledger& ledger, std::string_view today,
                      const std::vector<LedgerEntry>& reservations) {
  if (!month_ || month_->today() != today) month_.emplace(ledger, today);
  month_->update(ledger);
  std::ranges::move(month_->take_damage(), std::back_inserter(damage));
  latest_model = month_->latest_model();
  for (Line& line : lines_) {
    line = {line.cap};
    for (const auto& [key, sum] : month_->sums()) {
      if (!line.cap.covers(key.first, key.second, today)) continue;
      line.spent += sum.spent;
      line.unpriced += sum.unpriced;
    }
    for (const LedgerEntry& entry : reservations) {
      if (line.cap.covers(entry.day(), entry.payer.job, today)) line.reserved += entry.cost.value_or(Money());
    }
  }
}

void CapUsage::raise_to(const CapUsage& other) {
  for (Line& line : lines_) {
    for (const Line& theirs : other.lines_) {
      if (theirs.cap.name == line.cap.name && theirs.spent > line.spent) line = theirs;
    }
  }
}

int64_t CapUsage::output_that_fits(const Tokens& prompt, const Price& price, bool beside_others) const {
  int64_t fits = INT64_MAX;
  for (const Line& line : lines_) {
    const Money left =
        line.cap.amount - line.spent - (beside_others ? line.reserved : Money()) - price.of(prompt);
    fits = std::min(fits, left.nanos < 0 ? 0 : price.output_for(left, prompt.prompt()));
  }
  return fits;
}

Error CapUsage::exhausted() const {
  const auto left = [](const Line& line) { return line.cap.amount - line.spent; };
  const Line tightest = std::ranges::min(lines_, {}, left);
  return {Exit::budget,
          concat(tightest.shown(),
                 left(tightest) > Money() ? ", and what is left is too little for a whole turn" : "")};
}

}  // namespace zero::usage
