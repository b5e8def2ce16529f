#pragma once

#include <nlohmann/json.hpp>

#include "cron/record.hpp"
#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {

/// A Stage for jobs. Ticks count minutes from a day that is always to come, so the real clock plays no part.
class Crontab : public Stage {
 public:
  explicit Crontab(std::vector<Step> script = {says("Done.")}) : Stage(std::move(script)) {
    environment.set("TZ", "UTC");
  }

  const Path store = home / ".local/share/zero/cron";

  static std::string minute(int64_t count) {
    return cron::utc(std::chrono::sys_days(2100y / 1 / 1) + std::chrono::minutes(count));
  }

  Result cron(Strings words, std::string_view input = "") const {
    words.insert(words.begin(), "cron");
    return zero(std::move(words), input);
  }

  Json ask(Strings words) const {
    words.insert(words.begin() + 1, "--json");
    const Result result = cron(std::move(words));
    REQUIRE_THAT(result, Exits(0));
    return json::parse(result.out);
  }

  /// Returns the id of a job whose prompt is "do NAME".
  std::string add(const std::string& name, Strings more = {}, const std::string& expr = "* * * * *") const {
    more.insert(more.begin(), {"add", expr, "--name", name, "--prompt", "do " + name});
    return ask(std::move(more)).at("id");
  }

  static Strings tick_words(int64_t at, Strings more = {}) {
    more.insert(more.begin(), {"zero", "cron", "run", "--once", "--now", minute(at)});
    return more;
  }
  Result tick(int64_t at, Strings more = {}) const { return run(tick_words(at, std::move(more))); }

  Json runs(const std::string& job) const { return ask({"runs", job, "-n", "1000"}).at("runs"); }

  /// As in "ok failed ok".
  std::string statuses(const std::string& job) const {
    Strings each;
    for (const Json& record : runs(job)) each.push_back(record.at("status"));
    return join(each, " ");
  }
};

inline bool is_quiet(const Result& result) {
  UNSCOPED_INFO(Catch::Detail::stringify(result));
  return result.status == 0 && result.out.empty() && result.err.empty();
}

}  // namespace zero::test
