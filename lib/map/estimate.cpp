#include "map/estimate.hpp"

#include <nlohmann/json.hpp>

#include "run/context_report.hpp"

namespace zero::map {
namespace {

constexpr int64_t guessed_answer_tokens = 200;

}  // namespace

std::string Estimate::as_text() const {
  return concat(
      count_of(records, "record"), to_run < records ? concat(", ", to_run, " of them still to run") : "",
      ": about ", count_of(tokens, "token"), cost ? " and " + cost->shown() : ", at a price that is unknown",
      "\n",
      tried > 0
          ? concat("That is by the mean of ", count_of(tried, "earlier result"), ".\n")
          : concat("That is for one request each, with no tool call, no cache and an answer of ",
                   guessed_answer_tokens, " tokens. After a run with --limit 10, it is by those results.\n"));
}

std::string Estimate::as_json() const {
  return json::dump({{"records", records},
                     {"toRun", to_run},
                     {"tried", tried},
                     {"tokens", tokens},
                     {"cost", cost ? json::parse(cost->shown().substr(1)) : Json()}}) +
         "\n";
}

Estimate estimate(Input& input, Placeholders& placeholders, const ResultStore& store,
                  const std::function<bool(const std::string& record)>& has_result, std::string_view task,
                  const setup::Options& options, const os::Environment& environment) {
  const run::ContextReport context = run::measure_context(options, environment);
  Estimate all{.tried = store.done_count()};
  const int64_t shared = context.used() + estimate_tokens(UserMessage{std::string(task)});
  Money cost;
  while (const std::optional<std::string> record = input.await_next()) {
    placeholders.note(*record);
    ++all.records;
    if (has_result(*record)) continue;
    ++all.to_run;
    const Tokens guess{.input = shared + estimate_tokens(UserMessage{placeholders.sent_part(*record)}),
                       .output = guessed_answer_tokens};
    const ResultStore::Spend each =
        all.tried > 0 ? store.mean()
                      : ResultStore::Spend{guess.total(), context.price.value_or(Price()).of(guess)};
    all.tokens += each.tokens;
    cost += each.cost;
  }
  if (context.price || cost > Money()) all.cost = cost;
  return all;
}

}  // namespace zero::map
