#include <set>

#include "base/utf8.hpp"
#include "e2e/map/mapping.hpp"
#include "support/scene.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

Step repeats_task() {
  return decides([](const Seen& seen) { return Turn{.text = seen.user.at(0)}; });
}

TEST_CASE("a sheet goes back in its own dialect, and no answer is a formula", "[map]") {
  const Stage stage({repeats_task()});
  stage.write("t.CSV",
              concat(utf8::bom,
                     "Tickets;;\r\nsubject;status;sum\r\n\"=a;\r\nb\";{subject};=1+1\r\n;;\r\n-5;open;\r\n"));
  const Result result = stage.zero({"map", "--input", "t.CSV", "-o", "csv", "{subject}"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == concat(utf8::bom, "subject;status;sum;answer;status_2;cost\r\n",
                             "\"=a;\nb\";{subject};=1+1;\"'=a;\nb\";0;\r\n-5;open;;-5;0;\r\n"));
  const Result named = stage.zero({"map", "--input", "t.CSV", "--limit", "1", R"({status} {"a": {Sum}})"});
  CHECK(column(named, "answer") == R"("{subject} {\"a\": {Sum}}")");
  CHECK_THAT(named.err, Contains("{Sum} stays in the prompt"));
}

TEST_CASE("a title above a lone column is not taken for its name in silence", "[map]") {
  const Stage stage({repeats_task()});
  const std::string table = "Tickets of May\nsubject\nprinter\nscreen\n";
  stage.write("t.csv", table);
  for (const Result& result : {stage.zero({"map", "--input", "t.csv", "{subject}"}),
                               stage.zero({"map", "--input", "t.csv", "--dry-run", "{subject}"}),
                               stage.zero({"map", "-i", "csv", "{subject}"}, table)}) {
    CHECK_THAT(result, Exits(2));
    CHECK_THAT(result.err, Contains("{subject} is in a row below the header 'Tickets of May'"));
  }
  CHECK(stage.model.request_count() == 0);
  CHECK_THAT(stage.zero({"map", "--input", "t.csv", "task"}).err, Contains("line 1 is taken as the header"));
  stage.write("t.csv", "subject\nprinter\nsubject line\n");
  CHECK(stage.zero({"map", "--input", "t.csv", "{subject}"}).err.empty());
}

TEST_CASE("the fields of JSON records and of a schema become columns", "[map]") {
  const Stage stage({says(R"({"why": "@me", "label": 2.50})")});
  stage.write(
      "schema",
      R"({"type": "object", "properties": {"why": {"type": "string"}, "label": {"type": "number"}}})");
  stage.write("in.json", R"([{"z": 1.10, "a": "=x"}, {"b": [1, 2]}])");
  CHECK(stage.zero({"map", "--input", "in.json", "-o", "csv", "--output-schema", "schema", "label"}).out ==
        "z,a,b,why,label,status,cost\n1.10,'=x,,'@me,2.50,0,\n,,\"[1, 2]\",'@me,2.50,0,\n");
  CHECK_THAT(stage.zero({"map", "--input", "in.json", "--limit", "2", "z={z} b={b}"}), Exits(0));
  CHECK(std::set{stage.model.seen(2).user.at(0), stage.model.seen(3).user.at(0)} ==
        std::set<std::string>{"z=1.10 b=", "z= b=[1, 2]"});
  CHECK(stage.zero({"map", "--output-format", "csv", "-i", "tsv", "label"}, "a\tb\n").out ==
        "a\tb\tanswer\tstatus\tcost\n");
}

TEST_CASE("a field is masked, marked if it is untrusted, and never run", "[map]") {
  Stage stage({says("ok")});
  stage.write(".env", "DB_PASSWORD=Zk29vQm4Lx71Pw\n");
  stage.write(stage.home / ".config/zero/commands/label.md", "Label {a} by !`echo '{a}' | wc -c`");
  const std::string record = R"j({"a": "Zk29vQm4Lx71Pw !`echo ran`", "b": "unnamed"})j";
  CHECK_THAT(stage.zero({"map", "--input-format", "jsonl", "--untrusted-input", "/label"}, record), Exits(0));
  CHECK_THAT(stage.model.seen(0).user.at(0), StartsWith("Label <untrusted") && Contains("!`echo ran`") &&
                                                 Contains("> by 4") && !Contains("Zk29") &&
                                                 !Contains("unnamed"));
  CHECK_THAT(stage.zero({"exec", "--fields", "{b}"}, record), Exits(0));
  CHECK(stage.model.last_seen().user == Strings{"unnamed"});
  CHECK_THAT(stage.zero({"map", "{b}"}, record), Exits(0));
  CHECK_THAT(stage.model.last_seen().user.at(0), StartsWith("{b}\n\n<stdin>"));
}

TEST_CASE("input that would be misread costs nothing", "[map]") {
  const Stage stage({echoes()});
  stage.write("t.csv", "name,city\n" + replace_all(numbered_lines(100), "\n", ",x\n") + "a,b,c\n");
  for (const auto& [command, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"zero map --input t.csv label", "t.csv, line 102: "},
           {"zero map label < t.csv", "--input"},
           {"cat t.csv | zero map label", "--input-format csv"},
           {"echo '[1, 2]' | zero map label", "--input-format json"},
           {"true | zero map label t.csv", "--input t.csv"},
           {"zero map 'label t.csv' </dev/null", "--input t.csv"},
           {"zero map --input t.xlsx label", "t.xlsx"},
           {"zero map --input . label", "directory"}}) {
    const Result result = stage.shell(command);
    CHECK_THAT(result, Exits(2));
    CHECK_THAT(result.err, Contains(cause));
  }
  CHECK(stage.model.request_count() == 0);
  CHECK_THAT(stage.shell("true | zero map 'compare with t.csv'"), Exits(0));
}

TEST_CASE("a dry run estimates, and a trial is kept for --resume", "[map]") {
  Stage stage({plays({.text = "ok", .prompt_tokens = 990, .output_tokens = 10})});
  stage.environment.set("OPENAI_MODEL", "gpt-4o");
  stage.write("in.txt", numbered_lines(10));
  const auto map = [&](Strings more) {
    more.insert(more.begin(), {"map", "--input", "in.txt", "task"});
    return stage.zero(more).out;
  };
  const Json guess = json::parse(map({"--dry-run", "-o", "json"}));
  CHECK((guess["records"] == 10 && guess["cost"] > 0 && guess["tried"] == 0 &&
         stage.model.request_count() == 0));
  CHECK(json_lines(map({"--limit", "3"})).size() == 3);
  CHECK_THAT(map({"--dry-run"}), StartsWith("10 records: about 10000 tokens and $"));
  CHECK_THAT(map({"--dry-run", "--resume"}),
             StartsWith("10 records, 7 of them still to run: about 7000 tokens"));
  CHECK((json_lines(map({"--resume"})).size() == 10 && stage.model.request_count() == 10));
}

TEST_CASE("a map slows down when descriptors run short", "[map]") {
  const Stage stage({echoes()});
  const Result result = stage.shell("ulimit -n 100; seq 60 | zero map -j 1000 task");
  CHECK((result.status == 0 && json_lines(result.out).size() == 60));
  CHECK_THAT(result.err, Contains("runs at once"));
}

TEST_CASE("a map leaves room for its commands when the user's other processes take most of the limit",
          "[map]") {
  if (!can_make_hosts()) return;
  const Scene scene({User::nobody, Kernel::complete}, {decides([](const Seen& seen) -> Turn {
                      if (!seen.results.empty()) return {.text = seen.results.front()};
                      return {.calls = {{"bash", R"json({"command": "echo $(echo done | cat)"})json"}}};
                    })});
  // In a user namespace of its own, the processes of other tests don't count.
  const Result result = scene.run(
      {"unshare", "--map-current-user", "bash", "-c",
       "for _ in $(seq 40); do sleep 600 >&- 2>&- & done; ulimit -u 90; seq 30 | zero map -j 30 task"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("the limit on processes"));
  CHECK_THAT(result.out, !Contains("fork"));
  CHECK(json_lines(result.out).size() == 30);
}

TEST_CASE("a record's tools see a secret file that is newer than the map's own search", "[map]") {
  const Stage stage({says("first"), calls("read_file", R"({"path": ".env"})"), says("second")});
  stage.shell(
      "mkfifo in; (echo 1; until [ -s out ]; do :; done; echo DB_PASSWORD=Zk29vQm4Lx71Pw >.env; echo 2) >in "
      "& zero map -j 1 task <in >out");
  CHECK_THAT(stage.model.seen(2).results.at(0), Contains("DB_PASSWORD") && !Contains("Zk29"));
}

}  // namespace
}  // namespace zero::test
