#include "base/encoding.hpp"
#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

const std::string tiny_png("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16);

TEST_CASE("arguments, a file and stdin make one prompt", "[exec]") {
  const auto [script, prompt] = GENERATE(table<std::string, std::string>({
      {"zero exec one two -p three", "one two three"},
      {"zero --skip-permissions-unsafe 'fix it'", "fix it"},
      {"zero exec -- --help", "--help"},
      {"echo piped | zero exec", "piped\n"},
      {"echo piped | zero exec -", "piped\n"},
      {"zero exec -f task one <<< piped", "one\n\nfrom\na file\n\n<stdin>\npiped\n</stdin>"},
      {"zero exec -f <(echo substituted)", "substituted"},
      {"zero exec -n one < task", "one"},
      {"zero exec one <&-", "one"},
      {"zero exec one 0> /dev/null  # as nohup leaves it", "one"},
      {R"(printf '\xef\xbb\xbfcaf\xe9 \xc3' | zero exec)", R"(caf\xe9 \xc3)"},
      {R"(zero exec $'caf\xe9')", R"(caf\xe9)"},
      {R"(printf 'a\0b\0\n' | zero exec)", "a\\x00b\\x00\n"},
      {"{ head -c 100000 /dev/zero; echo up; } | zero exec", "[\\x00 100000 times]up\n"},
      {"zero exec one < /dev/null", "one"},
      {"zero exec -- what is 5 - 3", "what is 5 - 3"},
      {"zero exec what is 5 - 3", "what is 5 - 3"},
      {"zero exec -- explain cd -", "explain cd -"},
      {"echo piped | zero exec one -", "one\n\n<stdin>\npiped\n</stdin>"},
      {"zero exec -p one two --prompt=three four", "one two three four"},
      {"zero exec '- buy milk' '--- a/file' '-5 degrees'", "- buy milk --- a/file -5 degrees"},
      {"zero exec '-m is for what?'", "-m is for what?"},
      {"zero exec '--help is broken'", "--help is broken"},
      {"zero exec -p '-v says too much' -p'one two' '--prompt=a b'", "-v says too much one two a b"},
  }));
  const Stage stage({says("ok")});
  stage.write("task", "\uFEFFfrom\r\na file\r\n");
  INFO(script);
  REQUIRE_THAT(stage.shell(script), Exits(0));
  CHECK(stage.model.seen(0).user == Strings{prompt});
}

TEST_CASE("a prompt that --resume took as its value keeps its place", "[exec]") {
  const Stage stage({says("ok")});
  REQUIRE_THAT(stage.exec({"one"}), Exits(0));
  REQUIRE_THAT(stage.exec({"first part", "--resume", "second part", "third"}), Exits(0));
  CHECK(stage.model.last_seen().user.back() == "first part second part third");
}

TEST_CASE("map passes its prompt on as exec reads it", "[exec][map]") {
  const Stage stage({says("ok")});
  REQUIRE_THAT(stage.zero({"map", "-p", "what is", "5", "-", "3"}, "record\n"), Exits(0));
  CHECK_THAT(stage.model.seen(0).user.at(0), StartsWith("what is 5 - 3\n"));
}

TEST_CASE("a usage error comes as JSON only if an option asks for that", "[exec]") {
  const auto [words, is_json] = GENERATE(table<Strings, bool>({
      {{"--bogus", "explain kubectl get pods -o json please"}, false},
      {{"--bogus", "--system", "print -o json here", "one"}, false},
      {{"--bogus", "--", "-o", "json"}, false},
      {{"--bogus", "-o", "json", "one"}, true},
      {{"-vojson", "one", "--model"}, true},
      {{"--output-format=stream-json", "--max-turns", "0"}, true},
  }));
  const Result result = Stage({says("ok")}).exec(words);
  INFO(join(words, " | "));
  CHECK_THAT(result, Exits(2));
  CHECK(result.out.starts_with('{') == is_json);
}

TEST_CASE("an empty pipe is mentioned to the user and the model", "[exec]") {
  const Stage stage({says("ok")});
  const Result result = stage.shell(GENERATE("true | zero exec one", "echo | zero exec --untrusted-input one",
                                             "touch log; zero exec one < log"));
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("stdin is empty"));
  CHECK_THAT(stage.model.seen(0).user.at(0), StartsWith("one\n") && Contains("it is empty"));
}

TEST_CASE("an empty pipe into a resumed session is mentioned", "[exec]") {
  const Result result = Stage({says("ok")}).shell("zero exec one; true | zero exec --continue");
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("stdin is empty"));
}

TEST_CASE("a model that cannot see is told of the images that it did not get", "[exec]") {
  const Stage stage({says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "vision": false}]})");
  stage.write("a.png", tiny_png);
  REQUIRE_THAT(stage.exec({"--image", "a.png", "describe"}), Exits(0));
  CHECK_THAT(stage.model.seen(0).user.at(0), Contains("1 image that you cannot see"));
}

TEST_CASE("a stdin that is no pipe, or is not read, is not mentioned", "[exec]") {
  const Stage stage({says("ok")});
  const Result result =
      stage.shell(GENERATE("zero exec one < /dev/null", "zero exec one <&-", "true | zero exec -n one",
                           "zero cron add @daily --name j --prompt one -- --untrusted-input >/dev/null 2>&1; "
                           "zero cron trigger j"));
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err + stage.model.all_sent(), !Contains("is empty"));
}

TEST_CASE("a log with stray bytes can be searched and read, piped or as a file", "[exec]") {
  const bool is_piped = GENERATE(true, false);
  const Stage stage({decides([=](const Seen& seen) -> Turn {
    if (!seen.results.empty()) return {.text = "done"};
    const std::string path(is_piped ? Regex(R"(read_file on (\S+))").capture(seen.user.at(0)).value_or("")
                                    : "log");
    return {.calls = {{"grep", concat(R"({"pattern": "disk.*failed", "path": ")", path, "\"}")},
                      {"read_file", concat(R"({"limit": 1, "path": ")", path, "\"}")}}};
  })});
  REQUIRE_THAT(
      stage.shell(R"({ printf 'boot\0ed\n'; seq 200000; printf 'disk \xff failed\n'; seq 200000; } > log; )" +
                  std::string(is_piped ? "zero exec task < log" : "zero exec task")),
      Exits(0));
  CHECK_THAT(stage.model.seen(1).results.at(0), EndsWith(":200002:disk \\xff failed\n"));
  CHECK_THAT(stage.model.seen(1).results.at(1), StartsWith("1\tboot\\x00ed\n"));
}

TEST_CASE("input that is no task is refused before any request", "[exec]") {
  const auto [script, message] = GENERATE(table<std::string, std::string>({
      {"zero exec", "no prompt"},
      {"echo | zero exec ' '", "no prompt"},
      {"zero exec -f absent", "--file: cannot read"},
      {"touch f; zero exec -f f one", "is empty"},
      {R"(printf '\xff\xfeh\0i\0' > f; zero exec -f f)", "not text in UTF-8"},
      {R"(printf 'one\ncaf\xe9\n' > f; zero exec -f f)", "f, line 2 is not text in UTF-8"},
      {R"({ seq 400000; printf '\0'; seq 9000; } > f; zero exec -f f)", "line 400001 is not text"},
      {R"(printf '\n"\xe9"' | zero exec -i stream-json)", "line 2 is not text"},
      {"seq 9 | gzip | zero exec one", "stdin is gzip data, not text in UTF-8; pipe it through zcat"},
      {"seq 9 | gzip | zero exec --untrusted-input", "zcat"},
      {"seq 9 | gzip > f; zero exec -f f", "zcat"},
      {"echo '%PDF-1.7' | zero exec one", "pdftotext"},
      {"echo text | iconv -t UTF-16 | zero exec one", "iconv -f UTF-16 -t UTF-8"},
      {"echo text | iconv -t UTF-16BE | zero exec one", "iconv -f UTF-16BE"},
      {"zero exec '--deny bash' one", "quoted as one word"},
      {"echo one | zero exec '--auto low --deny bash'", "quoted as one word"},
      {"zero exec one < .", "stdin is a directory"},
      {"echo text > f; zero exec one --image f", "not a PNG"},
      {"zero exec one -C absent", "absent"},
      {"zero exec one --output-schema absent", "--output-schema"},
      {"echo '{\"type\": ' > f; zero exec one --output-schema f", "line 2"},
      {"echo '{\"txet\": \"a\"}' > f; zero exec one --replay f", "line 1: unknown field 'txet'"},
      {"zero exec one --max-turn 1", "did you mean"},
      {"zero exec one --max-turns 0", "--max-turns"},
      {"zero exec one --timeout soon", "--timeout"},
      {"zero exec one --max-cost 1", "needs a price"},
      {"zero exec one --no-notify", "leave it out"},
      {"zero exec one --env A=b", "a variable's name"},
      {"zero exec one --deny bsah", "did you mean 'bash'"},
      {"zero exec one --enabled-tools grep --disabled-tools grep", "in both"},
      {"zero exec -i stream-json one", "not from arguments"},
  }));
  const Stage stage({says("ok")});
  const Result result = stage.shell(script);
  INFO(script);
  CHECK_THAT(result, Exits(2));
  CHECK(result.out.empty());
  CHECK_THAT(result.err, StartsWith("zero: ") && Contains(message));
  CHECK(split(result.err, "\n").size() == 1);
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("a silent stdin is announced, and then waited for to its end", "[exec]") {
  const Stage stage({says("ok")});
  Background run(stage.command({"zero", "exec", "task"}));
  run.send("early\n");
  run.await_error("waiting for the end of stdin; pass -n");
  CHECK(stage.model.request_count() == 0);
  run.send("late\n");
  run.close_input();
  CHECK_THAT(run.await_end(), Exits(0));
  CHECK(stage.model.seen(0).user == Strings{"task\n\n<stdin>\nearly\nlate\n</stdin>"});
}

TEST_CASE("the time limit covers waiting for stdin, and -n doesn't wait", "[exec]") {
  const Stage stage({says("ok")});
  CHECK_THAT(Background(stage.command({"zero", "exec", "task", "--timeout", "100ms"})).await_end(), Exits(6));
  CHECK_THAT(Background(stage.command({"zero", "exec", "task", "-n"})).await_end(), Exits(0));
}

TEST_CASE("input too big for the window is spooled for the tools to read, and leaves no temp file",
          "[exec]") {
  const Stage stage({decides([](const Seen& seen) -> Turn {
    if (!seen.results.empty()) return {.text = "done"};
    const std::string path(Regex(R"(read_file on (\S+))").capture(seen.user.at(0)).value_or(""));
    return {.calls = {{"grep", concat(R"({"pattern": "^250000$", "path": ")", path, "\"}")},
                      {"read_file", concat(R"({"offset": 300000, "limit": 1, "path": ")", path, "\"}")}}};
  })});
  REQUIRE_THAT(stage.shell("seq 400000 | zero exec task"), Exits(0));
  const Seen seen = stage.model.seen(1);
  CHECK_THAT(seen.user.at(0), StartsWith("task\n\n<stdin>\n1\n2\n") && Contains("in 400000 lines") &&
                                  EndsWith("399999\n400000\n</stdin>"));
  CHECK(seen.user.at(0).size() < 34 * KiB);
  CHECK_THAT(seen.results.at(0), EndsWith(":250000:250000\n"));
  CHECK_THAT(seen.results.at(1), StartsWith("300000\t300000\n"));
  CHECK(std::filesystem::is_empty(stage.tmp));
}

TEST_CASE("input that outgrows the window only by its escapes is spooled too", "[exec]") {
  const Stage stage({says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 128000}]})");
  const std::string input(150 * KiB, GENERATE('\xff', '\x1b'));
  REQUIRE_THAT(stage.exec({"--untrusted-input", "task"}, input), Exits(0));
  CHECK_THAT(stage.model.seen(0).user.at(0), Contains("[truncated: "));
}

TEST_CASE("stream-json input joins its lines and brings images", "[exec]") {
  const Stage stage({says("ok")});
  stage.write("in",
              concat(R"({"schemaVersion": 2, "type": "prompt", "content": "one"})", "\r\n\n",
                     R"({"schemaVersion": 2, "type": "message", "role": "user", "content": "two",)",
                     R"( "images": [{"mediaType": "image/png", "data": ")", to_base64(tiny_png), "\"}]}"));
  REQUIRE_THAT(stage.shell(GENERATE("zero exec -i stream-json < in", "zero exec -i stream-json -f in")),
               Exits(0));
  CHECK(stage.model.seen(0).user == Strings{"one\n\ntwo"});
  CHECK_THAT(stage.model.all_sent(), Contains("data:image/png;base64," + to_base64(tiny_png)));
}

TEST_CASE("a bad line of stream-json input is named", "[exec]") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"text", "column"},
      {R"({"schemaVersion": 3, "type": "prompt", "content": "a"})", "schemaVersion must be 2"},
      {R"({"schemaVersion": 2, "type": "prompt", "content": "a", "extra": 1})", "unknown field 'extra'"},
      {R"({"schemaVersion": 2, "type": "prompt"})", "content must be a string"},
      {R"({"schemaVersion": 2, "type": "message", "role": "assistant", "content": "a"})", "role must be"},
      {R"({"schemaVersion": 2, "type": "message", "role": "user", "content": "a", "images": [{"data": "?"}]})",
       "not base64"},
  }));
  const Result result = Stage({says("ok")}).exec({"-i", "stream-json"}, "\n" + line);
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains("line 2") && Contains(message));
}

TEST_CASE("instructions come from the user and from each directory down to the workspace", "[exec]") {
  const Stage stage({says("ok")});
  stage.write(stage.home / ".config/zero/ZERO.md", "rule 1");
  stage.write(stage.root / "AGENTS.md", "above the checkout");
  stage.write(".git/HEAD", "");
  stage.write("AGENTS.md", "rule 2");
  stage.write("app/AGENTS.md", "\uFEFFrule\r\n3\r\n");
  stage.write("app/.zero/AGENTS.md", "rule 4");
  std::filesystem::create_symlink("AGENTS.md", stage.work / "app/ZERO.md");
  const Result result = stage.exec({"-C", "app", "task"});
  CHECK(result.err.empty());
  const std::string system = stage.model.seen(0).system;
  CHECK(Regex("(?s)rule 1.*rule 2.*:\nrule\n3\n.*rule 4").found_in(system));
  CHECK_THAT(system, !Contains("above the checkout") && !Contains("from ZERO.md"));
}

TEST_CASE("instructions that are cut or left out are reported, and the run goes on", "[exec]") {
  const auto [script, warning] = GENERATE(table<std::string, std::string>({
      {"mkdir -p ~/.config/zero; echo private > ~/.config/zero/a; ln -s ~/.config/zero/a AGENTS.md",
       "is a secret"},
      {"echo private > ../outside; ln -s ../outside AGENTS.md", "outside the workspace"},
      {"mkfifo AGENTS.md", "not a regular file"},
      {R"(printf '\xff\xfeh\0i\0' > AGENTS.md)", "not text in UTF-8"},
      {R"({ printf 'rule\r\n%.0s' {1..9000}; echo private; } > AGENTS.md)", "is over 32 KiB"},
  }));
  const Stage stage({says("ok")});
  const Result result = stage.shell(script + "; zero exec task");
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("AGENTS.md") && Contains(warning));
  CHECK_THAT(stage.model.all_sent(), !Contains("private"));
}

}  // namespace
}  // namespace zero::test
