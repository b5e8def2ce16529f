#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "base/regex.hpp"
#include "os/wait.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

std::vector<Step> looks_then_answers(const std::string& answer = "The answer.") {
  return {plays({.text = "Looking.", .calls = {{"glob", R"({"pattern": "*.c"})"}}, .reasoning = "hm"}),
          says(answer)};
}

/// The types of the events, with a run of deltas as one.
std::string event_types(std::string_view output) {
  Strings types;
  for (const Json& line : json_lines(output)) {
    if (types.empty() || line.at("type") != types.back()) types.push_back(line.at("type"));
  }
  return join(types, " ");
}

void check_event(std::string_view output, std::string_view type, std::string_view fields) {
  const Json event = json_lines(output, type).at(0);
  const Json expected = json::parse(fields);
  INFO(json::dump(event));
  for (const auto& [name, value] : expected.items())
    CHECK(json::dump(json::member(event, name)) == json::dump(value));
}

/// Runs a script with a pseudo-terminal as its stdin, stdout and stderr.
class Terminal {
 public:
  Terminal(const Scratch& scratch, const std::string& script) {
    REQUIRE(unlockpt(screen_.get()) == 0);
    const os::Fd device(open(ptsname(screen_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    process_.emplace(scratch.command({"bash", "-c", script}),
                     os::StandardFds{device.get(), device.get(), device.get()});
  }

  /// All that it has shown once that holds `part`, or else once it has ended.
  std::string await(std::string_view part = "no such text") {
    std::array<char, KiB> buffer{};
    while (!contains(shown_, part) && os::wait_readable(screen_.get(), os::Deadline::after(2min))) {
      const ssize_t size = read(screen_.get(), buffer.data(), buffer.size());
      if (size <= 0) break;
      shown_.append(buffer.data(), size);
    }
    return replace_all(shown_, "\r\n", "\n");
  }

 private:
  os::Fd screen_{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
  std::optional<os::Process> process_;
  std::string shown_;
};

TEST_CASE("a pipe gets the answer alone and exactly, and -v adds progress on stderr", "[exec]") {
  const bool verbose = GENERATE(false, true);
  const Stage stage(looks_then_answers("a\x1b[2J\r\n  b\n"));
  const Result result = stage.exec(verbose ? Strings{"-v", "task"} : Strings{"task"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "a\x1b[2J\r\n  b\n");
  CHECK(result.err ==
        (verbose ? "[zero] openai mock, level read\nLooking.\n[tool] glob *.c\n[result] [nothing found]\n"
                   "[zero] 2 requests, 200 tokens in, 20 out, cost unknown\n"
                 : ""));
}

TEST_CASE("a terminal shows text and calls in order, once, and no control sequence of the model's",
          "[exec]") {
  Stage stage(looks_then_answers("The \x1b]0;title\x07 answer."));
  stage.environment.set("NO_COLOR", "1");
  const std::string shown = Terminal(stage, "zero exec task; echo status $?").await();
  CHECK(
      Regex(
          R"(^\[zero\].*\nLooking\.\n\[tool\] glob \*\.c\n\[result\].*\nThe .*title.* answer\.\n\[zero\].*\nstatus 0\n$)")
          .found_in(shown));
  CHECK(shown.find_first_of("\x1b\x07") == npos);
}

TEST_CASE("with only stderr on a terminal, progress is there and the answer is not", "[exec]") {
  const Stage stage(looks_then_answers());
  CHECK_THAT(Terminal(stage, "zero exec task > out").await(),
             Contains("\x1b[2m[tool] glob *.c\x1b[0m") && !Contains("The answer."));
  CHECK(stage.read("out") == "The answer.\n");
}

TEST_CASE("text reaches a terminal, and stream-json a pipe, while the turn goes on", "[exec]") {
  const Stage stage({[](const HttpRequest&, HttpConnection& connection) {
    connection.start_stream();
    connection.send_chunk(R"(data: {"choices": [{"delta": {"content": "Early words.\nAnd"}}]})"
                          "\n\n");
    connection.stall();
  }});
  CHECK_THAT(Terminal(stage, "zero exec task").await("Early words."), Contains("Early words."));
  Background run(stage.command({"zero", "exec", "-n", "-o", "stream-json", "task"}));
  CHECK_THAT(run.await_line("delta"), Contains("Early words."));
}

TEST_CASE("-o stream-json has the Go program's events and names", "[exec]") {
  const Stage stage(looks_then_answers());
  const Result result = stage.exec({"-o", GENERATE("stream-json", "debug"), "task"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.err.empty());
  CHECK(event_types(result.out) ==
        "run_start reasoning text usage tool_call tool_result text usage final run_end");
  const Json start = json_lines(result.out).at(0);
  CHECK(Regex(R"(^run_\d{14}_[0-9a-f]{6}$)").found_in(json::text(start, "runId")));
  CHECK(stage.exists(stage.home / ".local/share/zero/sessions" / json::text(start, "sessionId") /
                     "events.jsonl"));
  for (const Json& line : json_lines(result.out))
    CHECK((line.at("schemaVersion") == 2 && line.at("runId") == start.at("runId")));
  check_event(
      result.out, "run_start",
      concat(R"({"provider": "openai", "model": "mock", "apiModel": "mock", "cwd": ")", stage.work, "\"}"));
  check_event(result.out, "usage", R"({"promptTokens": 100, "completionTokens": 10, "totalTokens": 110})");
  check_event(result.out, "tool_call",
              R"({"name": "glob", "args": {"pattern": "*.c"}, "sideEffect": "read"})");
  check_event(
      result.out, "tool_result",
      concat(R"({"name": "glob", "status": "ok", "output": "[nothing found]\n", "truncated": false, "id": ")",
             json::text(json_lines(result.out, "tool_call").at(0), "id"), "\"}"));
  check_event(result.out, "final", R"({"text": "The answer."})");
  check_event(result.out, "run_end", R"({"status": "success", "exitCode": 0})");
}

TEST_CASE("-o json has the Go program's other names", "[exec]") {
  const Stage stage({calls("write_file", R"({"path": "newFile", "content": ""})"), says("Done.")});
  const Result result = stage.exec({"-o", "json", "--auto", "low", "--no-stdin", "task"});
  CHECK_THAT(event_types(result.out),
             StartsWith("run_start usage tool_call") && EndsWith("text usage final done"));
  check_event(result.out, "run_start",
              R"({"api_model": "mock", "permission_mode": "auto", "schemaVersion": null})");
  check_event(result.out, "usage", R"({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110})");
  check_event(result.out, "tool_call", R"({"arguments": "{\"path\": \"newFile\", \"content\": \"\"}"})");
  check_event(result.out, "tool_result",
              concat(R"({"status": "ok", "changed_files": ["newFile"], "tool_call_id": ")",
                     json::text(json_lines(result.out, "tool_call").at(0), "id"), "\"}"));
  check_event(result.out, "done", R"({"exit_code": 0})");
}

TEST_CASE("a streamed result is capped, on a character's edge, and the model still gets it all", "[exec]") {
  const Stage stage({calls("read_file", R"({"path": "f", "limit": 2000})"), says("ok")});
  stage.write("f", replace_all(std::string(1500, '\n'), "\n", "ééé\n"));
  const Json result = json_lines(stage.exec({"-o", "stream-json", "task"}).out, "tool_result").at(0);
  CHECK(result.at("truncated") == true);
  CHECK(json::text(result, "output").size() <= 10 * KiB);
  CHECK_THAT(json::text(result, "output"), !Contains("\uFFFD"));
  CHECK_THAT(stage.model.seen(1).results.at(0), EndsWith("1500\tééé\n"));
}

TEST_CASE("a refusal is an event, and is listed at the end", "[exec]") {
  const Stage stage({calls("write_file", R"({"path": "f", "content": ""})"), says("Done.")});
  const Result result = stage.exec({"-o", "stream-json", "task"});
  CHECK_THAT(event_types(result.out),
             Contains("tool_call permission_decision tool_result") && EndsWith("final usage error run_end"));
  check_event(result.out, "permission_decision",
              R"({"name": "write_file", "action": "deny", "needs": "--auto low"})");
  check_event(result.out, "run_end", R"({"status": "blocked", "exitCode": 5})");
  CHECK(json_lines(result.out).back().at("refusals").at(0).at("needs") == "--auto low");
}

TEST_CASE("a failure at the start is told in JSON too", "[exec]") {
  const Stage stage({says("ok")});
  const std::string wrong = GENERATE("--no-such-flag", "--cwd=absent");
  const Result stream = stage.exec({"task", wrong, "-o", "stream-json"});
  CHECK(event_types(stream.out) == "error run_end");
  check_event(stream.out, "error", R"({"code": "usage_error", "recoverable": false})");
  check_event(stream.out, "run_end", R"({"status": "error", "exitCode": 2})");
  CHECK(event_types(stage.exec({"task", wrong, "--output-format=json"}).out) == "error done");
}

TEST_CASE("a signal ends the run with its status and its closing events", "[exec]") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  const Stage stage({stalls()});
  Background run(stage.command({"zero", "exec", "-n", "-o", "stream-json", "task"}));
  stage.model.http().await_requests(1);
  run.signal(signal);
  const Result result = run.await_end();
  CHECK_THAT(result, Exits(128 + signal));
  CHECK_THAT(event_types(result.out), EndsWith("error run_end"));
  check_event(result.out, "error", R"({"code": "interrupted"})");
  check_event(result.out, "run_end", concat(R"({"status": "interrupted", "exitCode": )", 128 + signal, "}"));
}

TEST_CASE("output that nobody reads ends the run quietly, and output that is lost fails it", "[exec]") {
  const std::string run = concat("zero exec task -o ", GENERATE("text", "json", "stream-json"));
  const Stage stage({says(replace_all(std::string(300, '\n'), "\n", std::string(KiB, 'x') + '\n'))});
  INFO(run);
  const Result cut = stage.shell(run + " | head -1");
  CHECK_THAT(cut, Exits(141));
  CHECK(cut.err.empty());
  const Result full = stage.shell(run + " > /dev/full");
  CHECK_THAT(full, Exits(1));
  CHECK(full.err == "zero: cannot write to stdout: No space left on device\n");
  CHECK_THAT(stage.shell(run + " >&-"), Exits(1));
}

TEST_CASE("a stderr that can't be written doesn't fail the run", "[exec]") {
  const Result result = Stage(looks_then_answers()).shell("zero exec -v task 2> /dev/full");
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "The answer.\n");
}

TEST_CASE("--list-tools needs no prompt or model, and follows the level and the format", "[exec]") {
  const Scratch scratch;
  const auto names = [&](const std::string& options) {
    return scratch.shell("zero exec --list-tools " + options + " | cut -d' ' -f1 | xargs").out;
  };
  CHECK(names("--skip-permissions-unsafe") ==
        "read_file list_directory glob grep write_file edit_file apply_patch bash give_up exec_command "
        "write_stdin lsp_navigate web_fetch Task TaskOutput TaskStop swarm_spawn swarm_collect swarm_status "
        "swarm_handoff swarm_schedule swarm_send swarm_inbox\n");
  CHECK(names("--deny 'bash,Task*'") == "read_file list_directory glob grep give_up lsp_navigate\n");
  CHECK(names("--auto low --enabled-tools 'grep, edit_file'") == "grep edit_file\n");
  const Json first = json::parse(scratch.zero({"exec", "--list-tools", "-o", "json"}).out).at("tools").at(0);
  CHECK((first.at("name") == "read_file" && first.at("side_effect") == "read" &&
         first.at("permission") == "allow"));
  CHECK(event_types(scratch.zero({"exec", "--list-tools", "-o", "stream-json"}).out) == "final run_end");
}

}  // namespace
}  // namespace zero::test
