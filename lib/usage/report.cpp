#include "usage/report.hpp"

#include <algorithm>
#include "base/enum_names.hpp"

namespace zero::usage {
namespace {

constexpr EnumNames<Grouping, 6> grouping_names{"day", "month", "model", "project", "job", "session"};

std::string_view group_of(const LedgerEntry& entry, Grouping grouping) {
  switch (grouping) {
    case Grouping::day: return entry.day();
    case Grouping::month: return entry.month();
    case Grouping::model: return entry.model;
    case Grouping::project: return entry.payer.project;
    case Grouping::job: return entry.payer.job;
    default: return entry.payer.session;
  }
}

}  // namespace

std::string_view name_of(Grouping grouping) {
  return grouping_names.of(grouping);
}

std::optional<Grouping> parse_grouping(std::string_view name) {
  return grouping_names.parse(name);
}

void Totals::add(const LedgerEntry& entry) {
  ++requests;
  if (entry.failed) ++failed;
  if (entry.estimated) ++estimated;
  if (!entry.cost && entry.tokens.total() > 0) ++unpriced;
  tokens += entry.tokens;
  cost += entry.cost.value_or(Money());
  saved += entry.saved;
}

void Report::add(const LedgerEntry& entry) {
  if (!spans(entry.at) || (!question_.session.empty() && entry.payer.session != question_.session)) return;
  const std::string_view name = group_of(entry, question_.grouping);
  auto group = groups_.find(name);
  if (group == groups_.end()) group = groups_.emplace(name, Totals()).first;
  group->second.add(entry);
  total_.add(entry);
}

std::vector<std::pair<std::string_view, const Totals*>> Report::groups() const {
  std::vector<std::pair<std::string_view, const Totals*>> groups;
  groups.reserve(groups_.size());
  for (const auto& [name, totals] : groups_) groups.emplace_back(name, &totals);
  if (question_.grouping != Grouping::day && question_.grouping != Grouping::month) {
    std::ranges::stable_sort(groups,
                             [](const auto& a, const auto& b) { return a.second->cost > b.second->cost; });
  }
  return groups;
}

bool Report::spans(std::string_view period) const {
  return period >= std::string_view(question_.since).substr(0, period.size()) &&
         (question_.until.empty() || period.substr(0, question_.until.size()) <= question_.until);
}

}  // namespace zero::usage
