#include <csignal>
#include <list>

#include "e2e/cron/crontab.hpp"
#include "support/background.hpp"

namespace zero::test {
namespace {

/// Answers with the line of the payload that starts with "event".
Step names_event() {
  return decides([](const Seen& seen) {
    const std::string& task = seen.user.at(0);
    return Turn{
        .text = std::string(cut(task.substr(std::min(task.find("event "), task.size() - 1)), '\n').first)};
  });
}

TEST_CASE("a manual job fires only when triggered, and takes stdin only when told to", "[cron][events]") {
  const Crontab tab({names_event()});
  tab.add("triage", {"--if", "grep -v ignore >/dev/null || test ! -p /dev/stdin"}, "@manual");
  CHECK(is_quiet(tab.tick(0)));
  CHECK((tab.ask({"show", "triage"})["status"] == "active" && tab.runs("triage").empty()));
  CHECK_THAT(tab.zero({"doctor"}).out, !Contains("no scheduler"));
  CHECK(tab.cron({"trigger", "triage", "--stdin"}, "event 1\n").out == "event 1\n");
  CHECK_THAT(tab.model.last_seen().user.at(0), StartsWith("do triage\n\n<untrusted-"));
  CHECK_THAT(tab.cron({"trigger", "triage", "--stdin"}, "ignore\n").err, Contains("skipped"));
  CHECK_THAT(tab.cron({"trigger", "triage"}, "event 2\n").err, Contains("pass --stdin"));
  CHECK(tab.cron({"trigger", "triage"}).err.empty());
  CHECK_THAT(tab.cron({"trigger", "triage", "--stdin", "--queue"}, std::string("\x1f\x8b\x08\0\0\0", 6)),
             Exits(2));
  CHECK_THAT(tab.cron({"next", "@manual"}), Exits(2));
}

TEST_CASE("queued events run once and in order, and a key drops a repeat", "[cron][events]") {
  const Crontab tab({names_event()});
  tab.add("triage", {"--then", "cat >>done"}, "@manual");
  const auto queue = [&](int number) {
    return tab.cron({"trigger", "triage", "--stdin", "--queue", "--key", concat("k", number), "--json"},
                    concat("event ", number, "\n"));
  };
  CHECK_THAT(queue(1).err, Contains("no scheduler is running"));
  for (const int number : {2, 1, 3, 3, 2}) CHECK_THAT(queue(number), Exits(0));
  CHECK_THAT(tab.cron({"list"}).out, Contains("3 queued"));
  CHECK_THAT(tab.zero({"doctor"}).out, Contains("no scheduler"));
  std::list<Background> racers;
  for (int count = 0; count < 4; ++count) racers.emplace_back(tab.command({"zero", "cron", "run", "--once"}));
  for (Background& racer : racers) CHECK_THAT(racer.await_end(), Exits(0));
  CHECK(json::parse(queue(1).out)["queued"] == false);
  CHECK(tab.read("done") == "event 1\nevent 2\nevent 3\n");

  const Background scheduler(tab.command({"zero", "cron", "run"}));
  CHECK_THAT(
      tab.shell("for i in 4 5 6 7; do for copy in a b; do echo event $i | zero cron trigger triage --stdin "
                "--queue --key k$i & done; wait; done"),
      Exits(0));
  await_change(tab.work, [&] { return contains(tab.read("done"), "7"); });
  CHECK_THAT(tab.read("done"), EndsWith("3\nevent 4\nevent 5\nevent 6\nevent 7\n"));
}

TEST_CASE("an event outlasts an outage at the head of its queue, and one that failed keeps its payload",
          "[cron][events]") {
  const Crontab tab({fails(401), names_event()});
  tab.add("triage", {"--then", "grep -v 2 >>done"}, "@manual");
  for (const char* event : {"event 1\n", "event 2\n", "event 3\n"})
    tab.cron({"trigger", "triage", "--stdin", "--queue"}, event);
  CHECK_THAT(tab.cron({"run", "--once"}), Exits(3));
  CHECK(is_quiet(tab.cron({"run", "--once"})));
  CHECK_THAT(tab.tick(0), Exits(1));
  CHECK(tab.statuses("triage") == "failed ok failed ok");
  CHECK(tab.read("done") == "event 1\nevent 3\n");
  const std::string reason = tab.runs("triage").at(2)["error"];
  CHECK(tab.read(reason.substr(reason.rfind(' ') + 1)) == "event 2\n");
}

TEST_CASE("an event that no agent has acted on outlasts a stop and a missing directory", "[cron][events]") {
  const Crontab tab({stalls(), calls("list_directory", "{}"), stalls(), names_event()});
  std::filesystem::create_directory(tab.work / "mount");
  tab.add("triage", {"-C", "mount"}, "@manual");
  for (const char* event : {"event 1\n", "event 2\n"})
    tab.cron({"trigger", "triage", "--stdin", "--queue"}, event);
  std::filesystem::remove(tab.work / "mount");
  CHECK_THAT(tab.tick(0), Exits(2));
  std::filesystem::create_directory(tab.work / "mount");
  for (const size_t requests : {1, 3}) {
    Background scheduler(tab.command(Crontab::tick_words(static_cast<int64_t>(requests) * 1000, {"triage"})));
    tab.model.http().await_requests(requests);
    await_change(tab.store / tab.ask({"show", "triage"})["id"].get<std::string>(), [&] {
      return tab.ask({"show", "triage"})["claim"].contains("sessionId");
    });
    scheduler.signal(SIGKILL);
    scheduler.await_end();
  }
  CHECK_THAT(tab.tick(5000), Exits(0));
  Strings events;
  for (const Json& run : tab.runs("triage"))
    events.push_back(concat(json::count(run, "event"), " ", json::text(run, "status")));
  CHECK(events == Strings{"1 failed", "1 interrupted", "1 interrupted", "2 ok"});
  CHECK_THAT(json::text(tab.runs("triage").at(2), "error"), Contains("its payload is kept in"));
}

}  // namespace
}  // namespace zero::test
