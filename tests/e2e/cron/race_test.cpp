#include <spawn.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "e2e/cron/crontab.hpp"
#include "os/lock.hpp"
#include "os/wait.hpp"
#include "support/dice.hpp"
#include "support/paths.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

/// Schedulers that are started with no subreaper between, since there are thousands and each is our own to
/// kill.
class Racers {
 public:
  /// The store's lock is the starting gate: all see the slot as due before any can claim it.
  Racers(const Crontab& tab, const std::string& id, int64_t minute) {
    const os::Lock gate = os::Lock::take(tab.store / "jobs.lock");
    REQUIRE(inotify_add_watch(changes_.get(), (tab.store / id).c_str(),
                              IN_CREATE | IN_MODIFY | IN_MOVED_TO) >= 0);
    Strings variables{concat("MINUTE=", minute)};
    for (const auto& [name, value] : tab.environment.all()) variables.push_back(concat(name, "=", value));
    // One that names the job runs it in its own process, and the others start a worker.
    for (int i = 0; i < 32; ++i)
      start(Crontab::tick_words(minute, i % 16 == 0 ? Strings() : Strings{id}), variables);
    output_.writer = os::Fd();
  }

  ~Racers() {
    kill_some([] { return true; });
    for (const pid_t pid : pids_) waitpid(pid, nullptr, 0);
  }

  /// Waits until the job's files have changed so many times, or until all have ended.
  void await_changes(size_t count) {
    std::array<char, 4 * KiB> buffer;
    for (size_t seen = 0; seen < count;) {
      std::array<pollfd, 2> fds{{{changes_.get(), POLLIN, 0}, {output_.reader.get(), POLLIN, 0}}};
      if (!os::wait_for(fds, os::Deadline::after(2min))) throw Error("the schedulers hung");
      if (fds[0].revents != 0) {
        // No room for a second event.
        seen += read(changes_.get(), buffer.data(), 3 * sizeof(inotify_event)) > 0;
        continue;
      }
      const std::string_view text = os::read_some(output_.reader.get(), buffer, "the schedulers' output");
      if (text.empty()) return;
      printed += text;
    }
  }

  void kill_some(const std::function<bool()>& chosen) const {
    for (const pid_t pid : pids_) {
      if (chosen()) kill(pid, SIGKILL);
    }
  }

  std::string printed;

 private:
  static std::vector<char*> pointers_to(Strings& strings) {
    std::vector<char*> pointers;
    for (std::string& string : strings) pointers.push_back(string.data());
    pointers.push_back(nullptr);
    return pointers;
  }

  void start(Strings words, Strings& variables) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int fd : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&actions, output_.writer.get(), fd);
    pid_t pid = 0;
    const int error = posix_spawn(&pid, zero_binary().c_str(), &actions, nullptr, pointers_to(words).data(),
                                  pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw SystemError("cannot start a scheduler", error);
    pids_.push_back(pid);
  }

  os::Pipe output_;
  os::Fd changes_{inotify_init1(IN_CLOEXEC)};
  std::vector<pid_t> pids_;
};

/// A job that notes the $MINUTE of whichever scheduler starts it.
std::string add_death_stamp(const Crontab& tab) {
  tab.write("turns", R"({"text": "Done."})");
  tab.write("starts", "");
  return tab.add("job", {"--if", "echo $MINUTE >>starts", "--", "--replay", "turns"});
}

/// Each minute up to `last` has one record, and was started at most once; if its run went well, exactly once.
void check_accounts(const Crontab& tab, int64_t last) {
  const Strings starts = split(tab.read("starts"), "\n");
  std::set<std::string> unexplained(starts.begin(), starts.end());
  CHECK(unexplained.size() == starts.size());
  int64_t minute = 0;
  int64_t number = 0;
  for (const Json& record : tab.runs("job")) {
    INFO(record);
    CHECK(record.at("run") == ++number);
    if (minute > 0) REQUIRE(record.value("missedFrom", record.at("slot")) == Crontab::minute(minute));
    while (minute <= last && record.at("slot") != Crontab::minute(minute)) ++minute;
    const bool started = unexplained.erase(concat(minute++)) > 0;
    CHECK((record.at("status") == "interrupted" || (record.at("status") == "ok" && started)));
  }
  CHECK(minute == last + 1);
  CHECK(unexplained.empty());
}

TEST_CASE("32 schedulers that race over 200 slots and are killed start none twice, and lose none",
          "[cron][race]") {
  const int64_t slots = sanitized ? 40 : 200;
  constexpr size_t changes_in_a_run = 18;
  Crontab tab;
  const std::string id = add_death_stamp(tab);
  Dice dice(32);
  for (int64_t minute = 0; minute < slots; ++minute) {
    Racers racers(tab, id, minute);
    racers.await_changes(dice.below(changes_in_a_run));
    // None in the last race, since a worker outlives its killed scheduler for a moment.
    const size_t deaths_in_three = minute + 1 < slots ? dice.below(4) : 0;
    racers.kill_some([&] { return dice.below(3) < deaths_in_three; });
    racers.await_changes(SIZE_MAX);
    for (const std::string& line : split(racers.printed, "\n")) CHECK_THAT(line, StartsWith("fired "));
  }
  tab.environment.set("MINUTE", concat(slots));
  REQUIRE_THAT(tab.tick(slots), Exits(0));
  check_accounts(tab, slots);
  CHECK_THAT(tab.statuses("job"), Contains("ok interrupted") && Contains("interrupted ok"));
}

TEST_CASE("a scheduler may be killed at each of its durable steps", "[cron]") {
  if (!have_program("strace")) return;
  Crontab tab;
  const std::string id = add_death_stamp(tab);
  int64_t minute = 0;
  for (const char* call : {"fsync", "fdatasync"}) {
    for (int nth = 1, status = -1; status != 0; ++nth, ++minute) {
      tab.environment.set("MINUTE", concat(minute));
      Strings words = Crontab::tick_words(minute, {id});
      words.insert(words.begin(),
                   {"strace", "-o", "/dev/null", "-e", concat("inject=", call, ":signal=KILL:when=", nth)});
      status = tab.run(words).status;
      REQUIRE((status == 128 + SIGKILL || (status == 0 && nth > 1)));
      REQUIRE_THAT(tab.tick(minute), Exits(0));
    }
  }
  check_accounts(tab, minute - 1);
}

TEST_CASE("a schedule that can't advance fires for one of 32 schedulers, and is paused", "[cron]") {
  const Crontab tab;
  tab.write(
      tab.store / "old/metadata.json",
      R"({"expr": "0 0 30 2 *", "prompt": "x", "status": "active", "nextRunAt": "2026-01-01T00:00:00Z"})");
  Racers racers(tab, "old", 0);
  racers.await_changes(SIZE_MAX);
  CHECK_THAT(racers.printed, Contains("is now paused"));
  CHECK(tab.model.request_count() == 1);
  CHECK(is_quiet(tab.tick(1)));
  CHECK_THAT(tab.cron({"resume", "old"}), Exits(2));
}

TEST_CASE("pausing and resuming beside running jobs loses no update", "[cron]") {
  const Crontab tab;
  tab.add("job");
  CHECK_THAT(tab.shell(R"(
      for i in {1..8}; do zero cron trigger job || exit; done & runs=$!
      while kill -0 $runs; do zero cron resume job && zero cron pause job || exit; done
      wait $runs)"),
             Exits(0));
  const Json job = tab.ask({"show", "job"});
  CHECK(job.at("fireCount") == 8);
  CHECK(job.at("status") == "paused");
  CHECK(tab.runs("job").size() == 8);
}

}  // namespace
}  // namespace zero::test
