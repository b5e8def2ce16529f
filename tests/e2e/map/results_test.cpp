#include <csignal>

#include "e2e/map/mapping.hpp"
#include "os/terminal.hpp"
#include "os/wait.hpp"

namespace zero::test {
namespace {

TEST_CASE("a map prints its results in the order of the input, however they come", "[map]") {
  const HttpServer* server = nullptr;
  const Stage stage({for_record("slow", [&](const HttpRequest& request, HttpConnection& connection) {
    server->await_requests(4);  // the other job has gone through the rest
    echoes()(request, connection);
  })});
  server = &stage.model.http();
  stage.configure(priced_config());
  const Result result = stage.zero({"map", "-j2", "look at", "this"}, "slow\nb\n\nc\n--help");
  CHECK_THAT(result, Exits(0));
  CHECK(result.err.empty());
  CHECK(column(result, "index") == "0 1 2 3");
  CHECK(column(result, "answer") == R"("re slow" "re b" "re c" "re --help")");
  const std::string session = json_lines(result.out).at(0).at("session");
  CHECK_THAT(
      result.out,
      StartsWith(concat(R"({"index":0,"input":"slow","exit":0,"reason":null,"answer":"re slow","session":")",
                        session, R"(","tokens":110,"cost":0.12})", "\n")));
  CHECK(records_of(stage, session, "run_end").size() == 1);
  CHECK_THAT(stage.model.seen(0).user.at(0), StartsWith("look at this\n\n<stdin>\n"));
}

TEST_CASE("JSON records and answers keep their spelling, and other lines stay text", "[map]") {
  const Stage stage({says("{\n  \"n\": 1\n}")});
  stage.write("schema.json", R"({"type": "object"})");
  const Result result = stage.zero({"map", "--output-schema", "schema.json", "task"},
                                   "{\"z\":123456789012345678901234,\"a\":1.10}\n{\n  \"b\": [\n    1\n  "
                                   "]\n}\n[INFO] up\n42\ncaf\xC3\xA9\n");
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.out, Contains(R"("input":{"z":123456789012345678901234,"a":1.10},)"));
  CHECK_THAT(column(result, "input"), EndsWith("{\"b\":[1]} \"[INFO] up\" \"42\" \"caf\xC3\xA9\""));
  CHECK(column(result, "answer") == R"({"n":1} {"n":1} {"n":1} {"n":1} {"n":1})");
}

TEST_CASE("a map masks the secrets in its records, on stdout and on disk", "[map]") {
  const Stage stage({echoes()});
  stage.write(".env", "DB_PASSWORD=planted-5d1e88c0aa\n");
  const Result result =
      stage.zero({"map", "task"}, concat("key ", ModelServer::key, "\n{\"p\":\"planted-5d1e88c0aa\"}\n"));
  CHECK(column(result, "input") == R"("key [REDACTED]" {"p":"[REDACTED]"})");
  CHECK_THAT(result.out + stage.read(map_directories(stage).at(0) / "results.jsonl") + stage.model.all_sent(),
             !Contains("planted-5d1e") && !Contains(std::string(ModelServer::key)));
}

TEST_CASE("a map answers a slow producer as it goes, and finishes what came before bad input", "[map]") {
  const Stage stage({echoes()});
  Background map(stage.command({"zero", "map", "task"}));
  map.send("first\n");
  CHECK_THAT(map.await_line(), Contains("re first"));
  map.send("second\n{\n  broken\n}\nthird\n");
  const Result result = map.await_end();
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains("stdin, line 3"));
  CHECK(column(result, "input") == R"("first" "second")");
}

TEST_CASE("a record that fails gives the map its status, and the rest are done", "[map]") {
  const Stage stage({for_record("bad", plays({.text = "half", .ending = Turn::Ending::cut}))});
  const Result result = stage.zero({"map", "-j1", "task"}, "a\nbad\nbad\nbad\nb\n");
  CHECK_THAT(result, Exits(4));
  CHECK(column(result, "exit") == "0 4 4 4 0");
  CHECK_THAT(result.err,
             StartsWith("zero: 2 done, 3 failed; the first at index 1: the answer was cut short"));
  CHECK_THAT(stage.zero({"map", "task"}, "\n"), Exits(0));
}

TEST_CASE("a record's time limit doesn't stop the map", "[map]") {
  const Stage stage({stalls()});
  const Result result = stage.zero({"map", "-j1", "--timeout", "100ms", "task"}, "a\nb\n");
  CHECK_THAT(result, Exits(6));
  CHECK(column(result, "exit") == "6 6");
}

TEST_CASE("a fault in the set-up stops a map early, and --resume gets past a few bad records", "[map]") {
  const Stage stage({for_record("bad", fails(401, "no"))});
  const std::string input = "bad 1\nbad 2\nbad 3\ngood\n";
  const Result first = stage.zero({"map", "-j1", "task"}, input);
  CHECK_THAT(first, Exits(3));
  CHECK(column(first, "exit") == "3 3 3");
  CHECK_THAT(first.err, StartsWith("zero: stopped with 0 done, 3 failed: ") && Contains("HTTP 401"));
  CHECK(column(stage.zero({"map", "-j1", "--resume", "task"}, input), "exit") == "3 3 3 0");

  const Result unpriced = stage.zero({"map", "-j1", "--max-cost", "1", "task"}, numbered_lines(100));
  CHECK_THAT(unpriced, Exits(2));
  CHECK(column(unpriced, "exit") == "2 2 2");
}

TEST_CASE("a map's wrong usage is named before anything runs", "[map]") {
  const auto [words, message] = GENERATE(table<Strings, std::string>({
      {{"-"}, "no prompt"},
      {{"task", "-j", "0"}, "from 1 to 1000"},
      {{"task", "-o", "text"}, "one of json, csv"},
      {{"task", "--continue"}, "can't have the exec flag --continue"},
      {{"task", "--job-s"}, "did you mean '--jobs'"},
      {{"task", "--auto", "all"}, "--auto takes"},
      {{"task", "--system", ""}, "--system is empty"},
      {{"task", "--output-schema", "none.json"}, "none.json does not exist"},
  }));
  const Stage stage({echoes()});
  Strings command{"map"};
  command.insert(command.end(), words.begin(), words.end());
  const Result result = stage.zero(command, "a\n");
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains(message));
  CHECK(result.out.empty());
}

TEST_CASE("a map's runs end with it", "[map]") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGKILL);
  const auto hung_up = std::make_shared<os::Pipe>();
  const Stage stage({[hung_up](const HttpRequest& request, HttpConnection& connection) {
    stalls()(request, connection);
    os::write_all(hung_up->writer.get(), "x", "pipe");
  }});
  // The shell lives on, or the test's own subreaper would end the runs.
  stage.write("in", "a\nb\nc\n");
  Background shell(stage.command(
      {"bash", "-c", "bash -c 'echo $$; exec zero map -j2 task' < in; echo status $?; read -r"}));
  const auto pid = static_cast<pid_t>(parse_count(shell.await_line()).value());
  stage.model.http().await_requests(2);
  REQUIRE(kill(pid, signal) == 0);
  CHECK(shell.await_line() == concat("status ", 128 + signal));
  for (int run = 0; run < 2; ++run) {
    std::array<char, 1> byte{};
    REQUIRE(os::wait_readable(hung_up->reader.get(), os::Deadline::after(2min)));
    os::read_some(hung_up->reader.get(), byte, "pipe");
  }
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("a map ends once its reader has gone, with no wait for the next result", "[map]") {
  const Stage stage({for_record("y", stalls())});
  const Result result = stage.shell("(echo a; yes) | zero map task | head -1; exit ${PIPESTATUS[1]}");
  CHECK_THAT(result, Exits(141));
  CHECK(column(result, "answer") == R"("re a")");
  CHECK(result.err.empty());
}

TEST_CASE("a terminal shows a map's progress, which is gone in the end", "[map]") {
  const Stage stage({echoes()});
  os::PseudoTerminal terminal;
  const os::Process process(stage.command({"bash", "-c", "printf 'a\\nb\\n' | zero map -j1 task > out"}),
                            {.err = terminal.device.get()});
  terminal.device = os::Fd();
  std::string shown;
  std::array<char, KiB> buffer{};
  while (os::wait_readable(terminal.master.get(), os::Deadline::after(2min))) {
    const ssize_t size = read(terminal.master.get(), buffer.data(), buffer.size());
    if (size <= 0) break;
    shown.append(buffer.data(), size);
  }
  CHECK_THAT(shown, Contains("1 done, 1 running, 110 tokens") && EndsWith("\r\x1b[K") && !Contains("\n"));
  CHECK(json_lines(stage.read("out")).size() == 2);
}

TEST_CASE("with no home a map runs, and gives each warning once", "[map]") {
  Stage stage({echoes()});
  stage.environment.unset("HOME");
  const Result result = stage.zero({"map", "task"}, "a\nb\n");
  CHECK_THAT(result, Exits(0));
  CHECK(column(result, "session") == "null null");
  CHECK(result.err ==
        "zero: this map is not recorded, so it cannot be resumed: HOME is not set\n"
        "zero: this run is not recorded: HOME is not set\n");
  CHECK_THAT(stage.zero({"map", "--resume", "task"}, "a\n"), Exits(3));
}

}  // namespace
}  // namespace zero::test
