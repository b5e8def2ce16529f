#pragma once

#include <map>
#include <vector>
#include "usage/entry.hpp"

namespace zero::usage {

enum class Grouping { day, month, model, project, job, session };
std::string_view name_of(Grouping grouping);
std::optional<Grouping> parse_grouping(std::string_view name);

struct Totals {
  int64_t requests = 0;
  int64_t failed = 0;
  int64_t estimated = 0;
  int64_t unpriced = 0;  ///< requests that used tokens at an unknown price, and so are not in `cost`
  Tokens tokens;
  Money cost;
  Money saved;

  void add(const LedgerEntry& entry);
  /// Nothing if all that is known is that there was a cost.
  std::optional<Money> known_cost() const {
    return unpriced > 0 && cost.nanos == 0 ? std::nullopt : std::optional(cost);
  }
};

struct ReportQuery {
  Grouping grouping = Grouping::day;
  std::string since;  ///< days or times, both included; empty for no bound
  std::string until;
  std::string session;
};

/// Sums of the entries that answer a question.
class Report {
 public:
  explicit Report(ReportQuery question) : question_(std::move(question)) {}

  void add(const LedgerEntry& entry);
  /// Whether a time, or any of a day or a month, is asked about.
  bool spans(std::string_view period) const;

  Grouping grouping() const { return question_.grouping; }
  /// Times in their order, and other groups with the dearest first.
  std::vector<std::pair<std::string_view, const Totals*>> groups() const;
  const Totals& total() const { return total_; }

 private:
  ReportQuery question_;
  std::map<std::string, Totals, std::less<>> groups_;
  Totals total_;
};

}  // namespace zero::usage
