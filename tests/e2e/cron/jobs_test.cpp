#include "e2e/cron/crontab.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

void copy_stored_samples(const Crontab& tab, const char* kind) {
  std::filesystem::create_directories(tab.store);
  std::filesystem::copy(source_directory() / "tests/samples/cron" / kind, tab.store,
                        std::filesystem::copy_options::recursive);
}

TEST_CASE("a job is added, shown, edited, paused, resumed and removed by its name", "[cron]") {
  const Crontab tab;
  const Result added = tab.cron({"add", "0 9 * * *", "--name", "daily", "-p", "look", "--then", "cat"});
  REQUIRE_THAT(added, Exits(0));
  const std::string id = tab.ask({"show", "daily"}).at("id");
  CHECK_THAT(added.out, StartsWith("Added cron job " + id + " (0 9 * * *); next run 2"));
  CHECK_THAT(tab.cron({"ls"}).out, StartsWith(id + " · active · 0 9 * * * (next: ") &&
                                       EndsWith(" 09:00 UTC) · #0 · daily: look · last: none\n"));
  CHECK_THAT(tab.cron({"show", id}).out, Contains(tab.work) && EndsWith("\nlook\n"));
  CHECK_THAT(tab.cron({"add", "@daily", "--name", "daily"}).err, Contains("there is already a job 'daily'"));

  const Json edited = tab.ask({"edit", "daily", "30 8 * * *", "--unset", "then", "--", "--max-turns", "3"});
  CHECK_THAT(edited.at("nextRunAt"), EndsWith("T08:30:00Z"));
  CHECK(edited.at("prompt") == "look");
  CHECK(edited.at("execFlags") == Strings{"--max-turns=3"});
  CHECK(!edited.contains("then"));

  CHECK_THAT(tab.cron({"pause", "daily"}), Exits(0));
  CHECK(is_quiet(tab.tick(0)));
  CHECK(tab.cron({"trigger", "daily"}).out == "Done.\n");
  CHECK_THAT(tab.cron({"resume", "daily"}), Exits(0));
  CHECK_THAT(tab.tick(0).out, StartsWith("fired " + id));

  CHECK_THAT(tab.cron({"rm", "daily"}), Exits(0));
  CHECK(!tab.exists(tab.store / id));
  for (const char* verb :
       {"show", "edit", "pause", "resume", "rm", "trigger", "runs", "logs", "run", "export"})
    CHECK_THAT(tab.cron({verb, "daily"}), Exits(2));
  CHECK_THAT(tab.cron({"rm", ".."}), Exits(2));
}

TEST_CASE("what would fail every run is refused when the job is added", "[cron]") {
  const auto [words, complaint] = GENERATE(table<Strings, std::string>({
      {{"--run-now"}, "no schedule given"},
      {{"61 * * * *"}, "minute field"},
      {{"0 0 30 2 *"}, "day-of-month field"},
      {{"0", "9", "*", "*", "*"}, "put the schedule in quotes"},
      {{"@daily", "--tz", "Mars/Olympus"}, "unknown time zone 'Mars/Olympus'"},
      {{"@daily", "--cwd", "nowhere"}, "nowhere"},
      {{"@daily", "--name", "../x"}, "'name' must be"},
      {{"@daily", "-p", " "}, "--prompt is empty"},
      {{"@daily", "-p", "\xff"}, "UTF-8"},
      {{"@daily", "-f", "absent.md"}, "absent.md"},
      {{"@daily", "-p", "x", "--recipe", "ci-watch"}, "only one of"},
      {{"--recipe", "ci"}, "unknown recipe"},
      {{"@daily", "--if", ""}, "--if is empty"},
      {{"@daily", "--timeout", "0"}, "'timeout' must be above 0"},
      {{"@daily", "--budget-daily", "1"}, "needs a price"},
      {{"@daily", "--provider", "opnai"}, "did you mean 'openai'"},
      {{"@daily", "--", "--max-turn", "3"}, "did you mean '--max-turns'"},
      {{"@daily", "--", "--max-turns", "0"}, "--max-turns takes"},
      {{"@daily", "--", "--enabled-tools", "bsh"}, "bsh"},
      {{"@daily", "--", "--add-dir", "nowhere"}, "nowhere"},
      {{"@daily", "--", "--output-schema", "absent.json"}, "absent.json"},
      {{"@daily", "--", "-o", "json"}, "can't have the exec flag --output-format"},
      {{"@daily", "-m", "a", "--", "-m", "b"}, "--model is given twice"},
  }));
  const Crontab tab;
  Strings line{"add"};
  line.insert(line.end(), words.begin(), words.end());
  const Result result = tab.cron(line);
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains(complaint));
  CHECK(tab.ask({"list"}).at("jobs").empty());
}

TEST_CASE("a prompt comes from a file, a recipe or loop.md, and a recipe keeps a given schedule", "[cron]") {
  const Crontab tab;
  tab.write("task.md", "\xEF\xBB\xBF# Task\r\nlook\r\n");
  CHECK(tab.ask({"add", "@daily", "-f", "task.md"}).at("prompt") == "# Task\nlook");
  CHECK(tab.ask({"add", "5 4 * * *", "--recipe", "git-recap"}).at("expr") == "5 4 * * *");
  CHECK(tab.ask({"add", "--recipe", "git-recap"}).at("expr") == "*/30 * * * *");
  tab.write(tab.home / ".agents/loop.md", "at home");
  CHECK(tab.ask({"add", "@daily"}).at("prompt") == "at home");
  tab.write(".zero/loop.md", "here");
  CHECK(tab.ask({"add", "@daily"}).at("prompt") == "here");
}

TEST_CASE("a job keeps the directory, zone, PATH, provider and level of the day it was added", "[cron]") {
  Crontab tab;
  const os::Environment later = tab.environment;
  tab.environment.set("TZ", "Asia/Tokyo");
  tab.environment.set("PATH", later.get("PATH") + ":/pinned");
  tab.add("pinned", {"--then", "echo $PWD $TZ ${PATH##*:} >told"}, "0 9 * * *");

  const ModelServer other({says("The wrong one.")});
  tab.environment = later;
  tab.configure(concat(R"({"autonomy": "high", "activeProvider": "other", "providers": [{"name": "other",)",
                       R"("providerKind": "openai-compatible", "model": "m", "baseURL": ")",
                       other.http().url(), "\"}]}"));
  const Result result = run_to_end({Crontab::tick_words(0), later, tab.home});
  REQUIRE_THAT(result, Exits(0));
  CHECK_THAT(result.out, Contains("(next: 2100-01-02T09:00:00+09:00) "));
  CHECK(tab.read("told") == concat(tab.work, " Asia/Tokyo /pinned\n"));
  CHECK(other.request_count() == 0);
  CHECK(std::ranges::count(tab.model.last_seen().tools, "write_file") == 0);
}

TEST_CASE("add warns of a key that exists only in this shell, and stores none", "[cron]") {
  Crontab tab;
  const Result warned = tab.cron({"add", "@daily", "--name", "a"});
  CHECK_THAT(warned, Exits(0));
  CHECK_THAT(warned.err, Contains("cron won't find the key in OPENAI_API_KEY"));
  CHECK_THAT(tab.shell(concat("grep -r ", ModelServer::key, " ~")), Exits(1));

  for (const char* name : {"OPENAI_API_KEY", "OPENAI_MODEL", "OPENAI_BASE_URL"}) tab.environment.unset(name);
  CHECK_THAT(tab.cron({"add", "@daily"}).err, Contains("the job can't run yet"));
  tab.configure(
      concat(R"({"providers": [{"name": "mine", "providerKind": "openai-compatible", "model": "m",)",
             R"("apiKey": "made-up-key-1", "baseURL": ")", tab.model.http().url(), "\"}]}"));
  CHECK(tab.cron({"add", "@daily"}).err.empty());
}

TEST_CASE("a secret in a job is not shown, nor exported unasked", "[cron]") {
  const Crontab tab;
  tab.add("leaky", {"--then", R"(curl -H "Authorization: Bearer abc123def456ghi789" localhost)"});
  for (const Strings& words : {Strings{"show", "leaky"}, Strings{"list", "--json"}, Strings{"export"}}) {
    const Result result = tab.cron(words);
    CHECK_THAT(result.out + result.err, !Contains("abc123"));
  }
  CHECK_THAT(tab.ask({"show", "leaky"}).at("then"), EndsWith("\" localhost"));
  CHECK_THAT(tab.cron({"export"}), Exits(2));
  CHECK_THAT(tab.cron({"export", "--with-secrets"}).out, Contains("abc123"));
}

TEST_CASE("a secret at the place where a long cell is cut is masked whole", "[cron]") {
  Crontab tab;
  const std::string secret = "made0up0key0of0thirty0six0characters";
  const std::string command = concat(": ", std::string(975, 'x'), " ", secret);
  tab.environment.set("DEPLOY_API_KEY", secret);
  tab.add("long", {"--then", command});
  tab.configure(json::dump({{"scan", {{"command", command}}}}));
  for (const Result& result : {tab.cron({"show", "long"}), tab.zero({"config"})})
    CHECK_THAT(result.out, Contains("x [REDACTED]") && !Contains("made0up"));
}

TEST_CASE("exported jobs are imported elsewhere, and again without a second copy or a lost history",
          "[cron]") {
  const Crontab tab;
  tab.add("one", {"--if", "true", "--auto", "low", "--retry-delay", "1250ms", "--", "--deny", "bash"});
  const std::string unnamed = tab.ask({"add", "@weekly"}).at("id");
  const std::string exported = tab.cron({"export"}).out;
  REQUIRE_THAT(tab.cron({"trigger", "one"}), Exits(0));
  CHECK(tab.cron({"export"}).out == exported);
  CHECK_THAT(tab.cron({"import"}, replace_all(exported, "do one", "do more")).out,
             StartsWith("Kept cron job " + unnamed) && Contains("\nUpdated "));
  CHECK(tab.ask({"show", "one"}).at("prompt") == "do more");
  CHECK(tab.statuses("one") == "ok");

  const Crontab elsewhere;
  for (const char* fault : {R"("auto": "lots")", R"("auot": "low")"}) {
    const Result refused = elsewhere.cron({"import"}, replace_all(exported, R"("auto": "low")", fault));
    CHECK_THAT(refused, Exits(2));
    CHECK_THAT(refused.err, Contains("stdin, job one: ") && Contains("'auto'"));
  }
  CHECK(elsewhere.ask({"list"}).at("jobs").empty());
  REQUIRE_THAT(elsewhere.cron({"import"}, exported), Exits(0));
  CHECK(elsewhere.cron({"export"}).out == exported);
}

TEST_CASE("next prints the coming times", "[cron]") {
  const Crontab tab;
  CHECK(tab.cron({"next", "30 2 * * *", "--tz", "Europe/Berlin", "--from", "2026-03-28T12:00:00Z", "-n", "2"})
            .out == "2026-03-29T03:00:00+02:00\n2026-03-30T02:30:00+02:00\n");
  CHECK(tab.ask({"next", "@hourly"}).at("times").size() == 5);
  CHECK_THAT(tab.cron({"next", "0 0 30 2 *"}), Exits(2));
  CHECK_THAT(tab.cron({"next", "@daily", "--from", "tomorrow"}), Exits(2));
}

TEST_CASE("the samples of version 1 are read, and a newer version is refused by name", "[cron]") {
  const Crontab tab;
  copy_stored_samples(tab, "v1");
  CHECK(tab.statuses("standup") == "ok skipped failed missed interrupted");
  CHECK_THAT(tab.cron({"runs", "standup"}).out,
             Contains("4.2s") && Contains("$0.0031") && Contains("--if exited 1"));
  CHECK(tab.cron({"logs", "standup"}).out == "Two commits, both to the parser.\n");
  const std::string exported = tab.read(source_directory() / "tests/samples/cron/export-v1.json");
  CHECK(tab.cron({"export"}).out == exported);
  CHECK_THAT(Crontab().cron({"import"}, replace_all(exported, "/srv/app", ".")), Exits(0));

  CHECK_THAT(tab.cron({"import"}, R"({"version": 2, "jobs": []})").err, Contains("version 2"));
  tab.write(tab.store / "20261230-101500/metadata.json", R"({"version": 2, "when": "soon"})");
  CHECK_THAT(tab.cron({"show", "20261230-101500"}).err, Contains("version 2"));
}

TEST_CASE("jobs of the Go program run, and keep their history and their reading of a starred day", "[cron]") {
  Crontab tab;
  copy_stored_samples(tab, "go");
  const std::string odd_or_monday = "20260105-081500";
  const auto tick = [&](const std::string& id, const char* now) {
    return tab.cron({"run", "--once", id, "--now", now});
  };
  // Vixie's rule would wait for a Monday with an odd date.
  CHECK_THAT(tick(odd_or_monday, "2026-01-09T09:00:00Z").out, Contains("(next: 2026-01-11T09:00:00Z) "));
  CHECK_THAT(tick(odd_or_monday, "2026-01-11T09:00:00Z").out, Contains("(next: 2026-01-12T09:00:00Z) "));
  CHECK(tab.statuses(odd_or_monday) == "ok failed ok ok");
  CHECK(tab.ask({"show", odd_or_monday}).at("fireCount") == 4);

  tab.environment.set("TZ", "America/New_York");
  const std::string nightly = "20260105-081500-2";
  CHECK_THAT(tick(nightly, "2026-11-01T01:30:15-04:00").out, Contains("(next: 2026-11-02T01:30:00-05:00) "));
  CHECK(is_quiet(tick(nightly, "2026-11-01T01:30:45-04:00")));
  CHECK(is_quiet(tick(nightly, "2026-11-01T01:30:15-05:00")));
}

}  // namespace
}  // namespace zero::test
