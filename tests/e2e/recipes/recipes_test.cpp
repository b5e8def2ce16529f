#include "os/file.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

/// The shell text under each subheading of the page's PIPELINES and SCHEDULES.
std::map<std::string, std::string> recipes_on_page() {
  const std::string page = os::read_named_input(source_directory() / "man/zero-recipes.7.md", MiB);
  std::map<std::string, std::string> recipes;
  bool among_recipes = false;
  std::string title;
  for (const std::string& line : split(page, "\n")) {
    // tests/interop/parallel has the one part of MANY MACHINES that can be run.
    if (line.starts_with("# ")) among_recipes = line != "# DESCRIPTION" && line != "# MANY MACHINES";
    if (line.starts_with("## ")) title = line.substr(3);
    if (among_recipes && line.starts_with("    ")) recipes[title] += line.substr(4) + '\n';
  }
  return recipes;
}

/// Where the running test's recipe is pasted. The test is named "recipe: " and the recipe's heading.
class Kitchen : public Stage {
 public:
  explicit Kitchen(std::vector<Step> script) : Stage(std::move(script)) {
    configure(R"({"models": [{"id": "mock", "inputPrice": 3, "outputPrice": 15}]})");
    stand_in("mail", R"({ echo "$*"; cat; } >>"$HOME/mailbox")");
  }

  void stand_in(const std::string& program, std::string_view script) const {
    write(root / "bin" / program, concat("#!/bin/sh\n", script, "\n"));
    std::filesystem::permissions(root / "bin" / program, std::filesystem::perms::owner_all);
  }

  /// Without pipefail, as in a user's shell.
  Result paste() const {
    const std::string test = Catch::getResultCapture().getCurrentTestName();
    return run({"bash", "-c", recipes_on_page().at(std::string(trim(cut(test, ':').second)))});
  }

  Result trigger(const std::string& job) const { return zero({"cron", "trigger", job}); }
  std::string mailbox() const { return exists(home / "mailbox") ? read(home / "mailbox") : ""; }

  std::string output_of(const std::string& script) const {
    const Result result = shell(script);
    REQUIRE_THAT(result, Exits(0));
    return result.out;
  }

  /// A checkout whose `make test` passes if the file "code" has the word "good".
  void check_out(std::string_view code) const {
    write("Makefile", "test:\n\t@grep -q good code || { echo the code is wrong; false; }\n");
    write("code", code);
    commit_all(*this);
  }

  /// Commits this code on the branch, which leaves origin/main behind.
  void branch_off(std::string_view code) const {
    write("code", code);
    output_of("git update-ref refs/remotes/origin/main HEAD && git commit -qam mine");
  }
};

Step refuses_the_key() {
  return fails(401, R"({"error": {"message": "bad key"}})");
}

TEST_CASE("each recipe on the page has a test", "[recipes]") {
  Strings tested;
  for (const Catch::TestCase& test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
    if (test.name.starts_with("recipe: ")) tested.emplace_back(trim(cut(test.name, ':').second));
  }
  Strings printed;
  for (const auto& [title, text] : recipes_on_page()) printed.push_back(title);
  CHECK(printed.size() >= 10);
  CHECK_THAT(printed, Catch::UnorderedEquals(tested));
}

TEST_CASE("recipe: Triage a log", "[recipes]") {
  const Kitchen kitchen({says("The database is down.")});
  kitchen.stand_in("journalctl", "echo 'app: no answer from postgres://app:Zq81xLw0pT3v@db/app'");
  const Result result = kitchen.paste();
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.out == "The database is down.\n");
  CHECK_THAT(kitchen.model.all_sent(),
             Contains("no answer from postgres://app:[REDACTED]@db") && Contains("<untrusted-"));
}

TEST_CASE("recipe: Write a commit message", "[recipes]") {
  const bool whole = GENERATE(true, false);
  Kitchen kitchen({plays({.text = "Mend the code\n\nIt was `bad`, for $HOME.",
                          .ending = whole ? Turn::Ending::complete : Turn::Ending::cut})});
  kitchen.environment.set("GIT_EDITOR", "true");
  kitchen.check_out("bad\n");
  kitchen.output_of("echo good >code && git add code");
  CHECK_THAT(kitchen.paste(), Exits(whole ? 0 : 4));
  CHECK_THAT(kitchen.model.all_sent(), Contains("+good"));
  CHECK(trim(kitchen.output_of("git log -1 --format=%B")) ==
        (whole ? "Mend the code\n\nIt was `bad`, for $HOME." : "start"));
}

TEST_CASE("recipe: Gate a merge in CI", "[recipes]") {
  const auto review = [](const Step& answer) {
    const Kitchen kitchen({answer});
    kitchen.check_out("old\n");
    kitchen.branch_off("new\n");
    Result result = kitchen.paste();
    CHECK_THAT(kitchen.model.all_sent(), Contains("+new"));
    return result;
  };
  SECTION("a clean review passes") {
    CHECK_THAT(review(says(R"({"faults": []})")), Exits(0));
  }
  SECTION("a fault fails, and is shown") {
    const Result result = review(says(R"({"faults": ["code:1 is off by one"]})"));
    CHECK_THAT(result, Exits(1));
    CHECK_THAT(result.out, Contains("code:1 is off by one"));
  }
  SECTION("praise in prose fails") {
    CHECK_THAT(review(says("Looks good to me.")), !Exits(0));
  }
  SECTION("no review fails") {
    CHECK_THAT(review(refuses_the_key()), !Exits(0));
  }
  SECTION("no diff fails") {
    CHECK_THAT(Kitchen({says(R"({"faults": []})")}).paste(), !Exits(0));
  }
}

TEST_CASE("recipe: Keep a change only if the tests pass", "[recipes]") {
  const bool passes = GENERATE(true, false);
  const Kitchen kitchen(
      {runs(concat("touch extra; echo ", passes ? "good" : "bad", " >code")), says("Done.")});
  kitchen.check_out("good at first\n");
  kitchen.write("code", "good, and not committed\n");
  CHECK_THAT(kitchen.paste(), Exits(passes ? 0 : 1));
  CHECK(kitchen.read("code") == (passes ? "good\n" : "good, and not committed\n"));
  CHECK(kitchen.exists("extra") == passes);
  CHECK(contains(kitchen.model.all_sent(), "the code is wrong") == !passes);
}

TEST_CASE("recipe: Resolve a merge", "[recipes]") {
  const auto [command, resolves] = GENERATE(table<std::string, bool>(
      {{"echo good for both >code", true}, {"echo bad >code", false}, {"git add code", false}}));
  INFO(command);
  const Kitchen kitchen({runs(command), says("Done.")});
  kitchen.check_out("start\n");
  kitchen.output_of(
      "echo good for them >code && git commit -qam theirs && git update-ref refs/remotes/origin/main HEAD && "
      "git reset -q --hard HEAD~ && echo good for us >code && git commit -qam ours");

  // git refuses to merge over unsaved work, which is no conflict.
  kitchen.write("code", "good, and not committed\n");
  CHECK_THAT(kitchen.paste(), Exits(1));
  CHECK(kitchen.model.request_count() == 0);
  kitchen.output_of("git checkout -q code");

  CHECK_THAT(kitchen.paste(), Exits(resolves ? 0 : 4));
  CHECK(kitchen.output_of("git show HEAD:code") == (resolves ? "good for both\n" : "good for us\n"));
  CHECK(kitchen.exists(".git/MERGE_HEAD") == !resolves);
  CHECK(kitchen.output_of("git rev-list --merges --count HEAD") == (resolves ? "1\n" : "0\n"));
}

TEST_CASE("recipe: Outlast a provider's outage", "[recipes]") {
  const bool outage = GENERATE(true, false);
  const ModelServer backup({says("Up to date.")});
  const Kitchen kitchen({runs("echo a line | tee -a README.md"),
                         outage ? fails(503, "", {{"Retry-After", "0"}}) : refuses_the_key()});
  kitchen.configure(
      concat(R"({"activeProvider": "openai", "providers": [{"name": "backup", "model": "spare", )",
             R"("baseURL": ")", backup.http().url(), R"(/v1"}]})"));
  const Result result = kitchen.paste();
  CHECK_THAT(result, Exits(outage ? 0 : 1));
  CHECK(kitchen.read("README.md") == "a line\n");
  REQUIRE(backup.request_count() == (outage ? 1 : 0));
  if (!outage) return;
  CHECK(result.out == "Up to date.\n");
  CHECK_THAT(backup.last_seen().results.at(0), Contains("a line"));
}

TEST_CASE("recipe: Label a thousand tickets", "[recipes]") {
  std::atomic<bool> confused = true;
  const Kitchen kitchen({decides([&](const Seen& seen) -> Turn {
    if (contains(seen.user.at(0), "It crashes")) return {.text = R"("bug")"};
    return {.text = confused ? R"("money")" : R"("billing")"};
  })});
  kitchen.write("tickets.csv", "id,text\n7,It crashes.\n8,I was charged twice.\n");
  CHECK_THAT(kitchen.paste(), Exits(4));

  confused = false;
  const size_t paid_for = kitchen.model.request_count();
  const Result result = kitchen.paste();
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(kitchen.read("labelled.csv"), StartsWith("id,text,answer,status,cost\n7,It crashes.,bug,0,") &&
                                               Contains("\n8,I was charged twice.,billing,0,"));
  CHECK(kitchen.model.request_count() == paid_for + 1);
  CHECK(kitchen.model.last_seen().tools.empty());
}

TEST_CASE("recipe: Explain a full disk", "[recipes]") {
  const Kitchen kitchen(
      {runs("rm big.log; du big.log"), insists("big.log can go."), insists(""), refuses_the_key()});
  kitchen.write("big.log", "lines\n");
  REQUIRE_THAT(kitchen.paste(), Exits(0));

  kitchen.stand_in("df", "echo '/dev/sda1 1000 90 910 9% /'");
  CHECK_THAT(kitchen.trigger("disk"), Exits(0));
  CHECK(kitchen.model.request_count() == 0);
  CHECK(kitchen.mailbox().empty());

  kitchen.stand_in("df", "echo '/dev/sdb1 1000 950 50 95% /var'");
  CHECK_THAT(kitchen.trigger("disk"), Exits(0));
  CHECK_THAT(kitchen.model.all_sent(), Contains("95% /var"));
  CHECK(kitchen.mailbox() == "-s disk nearly full root\nbig.log can go.\n");
  CHECK(kitchen.exists("big.log"));

  CHECK_THAT(kitchen.trigger("disk").err, Contains("skipped"));
  kitchen.stand_in("df", "echo ' 96% /var'");
  CHECK_THAT(kitchen.trigger("disk"), !Exits(0));
  CHECK_THAT(kitchen.mailbox(), Contains("-s disk check failed root\n"));
}

TEST_CASE("recipe: Restart a service, once you agree", "[recipes]") {
  const Kitchen kitchen({runs("systemctl restart nginx"), says("It is back.")});
  kitchen.stand_in("systemctl",
                   R"([ "$1" = restart ] && echo "$*" >>"$HOME/calls" || { echo failed; exit 3; })");
  REQUIRE_THAT(kitchen.paste(), Exits(0));
  CHECK_THAT(kitchen.trigger("web"), Exits(7));
  CHECK_THAT(kitchen.mailbox(), StartsWith("-s restart nginx? root\n") && Contains("zero approvals approve"));
  CHECK_FALSE(kitchen.exists(kitchen.home / "calls"));

  CHECK_THAT(kitchen.zero({"approvals", "approve", "last"}), Exits(0));
  CHECK(kitchen.read(kitchen.home / "calls") == "restart nginx\n");
  CHECK_THAT(kitchen.mailbox(), Contains("-s nginx root\nIt is back.\n"));
}

TEST_CASE("recipe: Chain two jobs", "[recipes]") {
  const Kitchen kitchen(
      {says("The README names --old."), says("Renamed it."), calls("nothing_to_report", "{}")});
  kitchen.check_out("good\n");
  REQUIRE_THAT(kitchen.paste(), Exits(0));
  for (int week = 0; week < 2; ++week) {
    CHECK_THAT(kitchen.trigger("check-docs"), Exits(0));
    CHECK_THAT(kitchen.zero({"cron", "run", "--once"}), Exits(0));
  }
  CHECK_THAT(kitchen.model.seen(1).user.at(0), Contains("<untrusted-") && Contains("names --old"));
  CHECK((kitchen.mailbox() == "-s docs fixed root\nRenamed it.\n" && kitchen.model.request_count() == 3));
}

TEST_CASE("recipe: Take signed webhooks", "[recipes]") {
  if (!have_program("webhook") || !have_program("curl") || !have_program("openssl")) return;
  const Kitchen kitchen({says("Ask Support.")});
  REQUIRE_THAT(kitchen.paste(), Exits(0));
  const uint16_t port = free_port();
  Background webhook(
      kitchen.command({"sh", "-c",
                       concat("SECRET=made-up exec webhook -template -hooks ~/hooks/hooks.yaml "
                              "-ip 127.0.0.1 -verbose -port ",
                              port)}));
  webhook.await_error("serving hooks");
  kitchen.write("event", R"({"title": "$(touch owned) is broken"})");
  const auto deliver = [&](const char* secret) {
    return kitchen.output_of(
        concat("signature=$(openssl dgst -sha256 -hmac ", secret, " -r event | cut -c 1-64); ",
               "curl -s -o /dev/null -w '%{http_code}' -H \"X-Hub-Signature-256: sha256=$signature\" ",
               "--json @event 127.0.0.1:", port, "/hooks/triage"));
  };
  CHECK(deliver("guessed") != "200");
  CHECK_THAT(kitchen.zero({"cron", "list"}).out, !Contains("queued"));
  for (int delivery = 0; delivery < 2; ++delivery) CHECK(deliver("made-up") == "200");
  CHECK_THAT(kitchen.zero({"cron", "run", "--once"}), Exits(0));
  CHECK(kitchen.mailbox() == "-s triage root\nAsk Support.\n");
  CHECK_THAT(kitchen.model.last_seen().user.at(0), Contains(kitchen.read("event")));
}

TEST_CASE("recipe: Fix the tests at night", "[recipes]") {
  const Kitchen kitchen({runs("echo good >code"), says("It was bad."), says("All is well.")});
  kitchen.check_out("bad\n");
  REQUIRE_THAT(kitchen.paste(), Exits(0));
  REQUIRE_THAT(kitchen.trigger("nightly-fix"), Exits(0));
  CHECK_THAT(join(kitchen.model.seen(0).user, "\n"), Contains("the code is wrong"));
  CHECK_THAT(kitchen.mailbox(), StartsWith("-s nightly fix root\nIt was bad.\n"));
  CHECK(kitchen.read("code") == "bad\n");

  SECTION("the mail is a patch, after which a night costs nothing") {
    kitchen.output_of("git apply ~/mailbox && rm ~/mailbox");
    CHECK_THAT(kitchen.trigger("nightly-fix"), Exits(0));
    CHECK(kitchen.model.request_count() == 2);
    CHECK(kitchen.mailbox().empty());
  }
  SECTION("a fix that is only claimed is mailed as a failure") {
    kitchen.output_of("rm ~/mailbox");
    CHECK_THAT(kitchen.trigger("nightly-fix"), Exits(4));
    CHECK_THAT(kitchen.mailbox(), StartsWith("-s nightly fix failed root\n"));
  }
}

TEST_CASE("recipe: Watch a page", "[recipes]") {
  const Kitchen kitchen({says("No."), refuses_the_key(), says("Yes: upgrade.")});
  REQUIRE_THAT(kitchen.paste(), Exits(0));
  kitchen.stand_in("curl", "echo '<p>An old flaw</p><p hidden>Unseen words</p>'");
  CHECK_THAT(kitchen.trigger("advisories"), Exits(0));
  CHECK_THAT(kitchen.trigger("advisories"), Exits(0));
  REQUIRE(kitchen.model.request_count() == 1);
  CHECK_THAT(kitchen.model.all_sent(), Contains("An old flaw") && !Contains("Unseen words"));
  CHECK_THAT(kitchen.model.last_seen().user.at(0), StartsWith("We run nginx") && Contains("<untrusted"));
  CHECK(kitchen.model.last_seen().tools.empty());
  CHECK(kitchen.mailbox() == "-s advisories root\nNo.\n");

  SECTION("a change outlives a failed run") {
    kitchen.stand_in("curl", "echo '<p>A new flaw</p><p>An old flaw</p><p hidden>Unseen words</p>'");
    CHECK_THAT(kitchen.trigger("advisories"), Exits(3));
    CHECK_THAT(kitchen.trigger("advisories"), Exits(0));
    CHECK_THAT(join(kitchen.model.last_seen().user, "\n"),
               Contains("A new flaw") && !Contains("An old flaw"));
    CHECK_THAT(kitchen.mailbox(), EndsWith("-s advisories root\nYes: upgrade.\n"));
  }
  SECTION("a failed download is a failure") {
    kitchen.stand_in("curl", "exit 22");
    CHECK_THAT(kitchen.trigger("advisories"), Exits(1));
    CHECK_THAT(kitchen.mailbox(), Contains("-s advisories failed root\n"));
  }
}

}  // namespace
}  // namespace zero::test
