#include "upkeep/metrics.hpp"

#include <algorithm>
#include <charconv>

#include "approval/store.hpp"
#include "base/utf8.hpp"
#include "cron/store.hpp"
#include "usage/policy_ledger.hpp"
#include "usage/report.hpp"

namespace zero::upkeep {
namespace {

using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// clang-format off
constexpr std::pair<std::string_view, std::string_view> families[]{
  {"job_runs_total",                     "Runs of a job that have ended, by their status."},
  {"job_consecutive_failures",           "Runs of a job that have failed in a row."},
  {"job_last_run_timestamp_seconds",     "When the last run of a job started."},
  {"job_last_success_timestamp_seconds", "When the last successful run of a job ended, or 0."},
  {"job_last_duration_seconds",          "How long the last run of a job took, of those that were not skipped."},
  {"job_paused",                         "Whether a job is paused."},
  {"job_queued_events",                  "Events that wait for a run of a job."},
  {"jobs_broken",                        "Jobs whose file cannot be read."},
  {"scheduler_last_tick_timestamp_seconds", "When a scheduler last looked at the jobs, or 0."},
  {"spend_dollars_total",                "US dollars spent on models."},
  {"requests_total",                     "Requests to models."},
  {"unpriced_requests_total",            "Requests whose cost is unknown, and so not in the spend."},
  {"tokens_total",                       "Tokens, by their class."},
  {"cap_dollars",                        "A cap on spend."},
  {"cap_spent_dollars",                  "What has been spent in the present day or month of a cap."},
  {"approvals_waiting",                  "Requests that wait for a person."},
};
// clang-format on

/// The format wants the samples of a family together, whatever the order in which they are found.
class Samples {
 public:
  void add(std::string_view family, Labels labels, double value) {
    Strings pairs;
    for (const auto& [name, text] : labels) pairs.push_back(concat(name, "=\"", escaped(text), "\""));
    std::array<char, 64> digits{};
    std::to_chars(digits.data(), &digits.back(), value, std::chars_format::fixed);
    lines_[family] +=
        concat("zero_", family, pairs.empty() ? "" : "{" + join(pairs, ",") + "}", " ", digits.data(), "\n");
  }
  void add(std::string_view family, Labels labels, int64_t value) {
    add(family, labels, static_cast<double>(value));
  }
  void add(std::string_view family, Labels labels, std::optional<os::Time> time) {
    add(family, labels, time.value_or(os::Time()).time_since_epoch() / 1s);
  }

  std::string text() const {
    std::string all;
    for (const auto& [family, help] : families) {
      if (!lines_.contains(family)) continue;
      all += concat("# HELP zero_", family, " ", help, "\n# TYPE zero_", family,
                    family.ends_with("_total") ? " counter\n" : " gauge\n", lines_.at(family));
    }
    return all;
  }

 private:
  static std::string escaped(std::string_view text) {
    return replace_all(replace_all(replace_all(utf8::repair(text), "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
  }

  std::map<std::string_view, std::string> lines_;
};

void add_job(Samples& samples, const cron::Job& job) {
  using enum cron::RunStatus;
  const cron::Tally& tally = job.tally;
  const Labels labels{{"job", job.label()}};
  for (const cron::RunStatus status : {ok, failed, skipped, missed, interrupted, waiting}) {
    const auto count = tally.runs.find(std::string(name_of(status)));
    samples.add("job_runs_total", {{"job", job.label()}, {"status", name_of(status)}},
                count == tally.runs.end() ? int64_t{0} : count->second);
  }
  samples.add("job_consecutive_failures", labels, tally.failures);
  if (tally.last) samples.add("job_last_run_timestamp_seconds", labels, tally.last->started);
  samples.add("job_last_success_timestamp_seconds", labels, tally.last_success);
  if (tally.last_duration)
    samples.add("job_last_duration_seconds", labels,
                std::chrono::duration<double>(*tally.last_duration).count());
  samples.add("job_paused", labels, int64_t{job.spec.paused});
  samples.add("job_queued_events", labels, job.queue.size());
}

/// Returns the jobs' own caps.
std::vector<usage::SharedCap> add_jobs(Samples& samples, const setup::Setup& setup) {
  const cron::JobStore store(setup.environment);
  std::vector<usage::SharedCap> caps;
  int64_t broken = 0;
  const auto take = [&](const cron::Job& job) {
    add_job(samples, job);
    if (job.spec.budget_daily) caps.push_back({"--budget-daily", *job.spec.budget_daily, false, job.label()});
  };
  store.survey(take, [&](const std::string&, const std::string& fault) {
    ++broken;
    setup.warn(fault);
  });
  samples.add("jobs_broken", {}, broken);
  samples.add("scheduler_last_tick_timestamp_seconds", {}, store.last_tick());
  return caps;
}

void add_spend(Samples& samples, const usage::Ledger& ledger, const setup::Setup& setup) {
  usage::Report report({usage::Grouping::job});
  Strings damage;
  for (const std::string& month : ledger.months())
    ledger.read(month, 0, std::bind_front(&usage::Report::add, &report), damage);
  for (const auto& [name, totals] : report.groups()) {
    const std::string job = setup.masker.mask(name);
    const Tokens& tokens = totals->tokens;
    samples.add("spend_dollars_total", {{"job", job}}, totals->cost.dollars());
    samples.add("requests_total", {{"job", job}}, totals->requests);
    samples.add("unpriced_requests_total", {{"job", job}}, totals->unpriced);
    for (const auto& [kind, count] : {std::pair{"input", tokens.input},
                                      {"cache_read", tokens.cache_read},
                                      {"cache_write", tokens.cache_write + tokens.cache_write_1h},
                                      {"output", tokens.output}})
      samples.add("tokens_total", {{"job", job}, {"class", kind}}, count);
  }
  std::ranges::for_each(damage, setup.warn);
}

void add_caps(Samples& samples, const usage::Ledger& ledger, const std::vector<usage::SharedCap>& caps) {
  usage::CapUsage standing(caps);
  const std::string today = os::format_time(os::now(), "%F");
  if (!caps.empty()) standing.update(ledger, today, {});
  usage::count_policy_ledger(standing, today);
  for (const usage::CapUsage::Line& line : standing.lines()) {
    samples.add("cap_dollars", {{"cap", line.cap.name}, {"job", line.cap.job}}, line.cap.amount.dollars());
    samples.add("cap_spent_dollars", {{"cap", line.cap.name}, {"job", line.cap.job}}, line.spent.dollars());
  }
}

}  // namespace

std::string metrics_text(const setup::Setup& setup) {
  Samples samples;
  std::vector<usage::SharedCap> caps = add_jobs(samples, setup);
  std::ranges::move(usage::configured_caps(setup.settings), std::back_inserter(caps));
  const usage::Ledger ledger(setup.directories.data);
  add_spend(samples, ledger, setup);
  add_caps(samples, ledger, caps);
  samples.add("approvals_waiting", {},
              std::ranges::count(approval::open_requests(session::Store(setup.directories.data), setup.warn),
                                 approval::Request::State::pending, &approval::Request::state));
  return samples.text();
}

}  // namespace zero::upkeep
