#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

/// It finds an error in each line that has "bad", and a reference at the position that it was asked about.
/// Its argument is a way to misbehave when it is asked.
constexpr std::string_view scripted_language_server = R"py(
import json, os, sys
def send(**message):
    body = json.dumps(message).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    sys.stdout.buffer.flush()
print("a log line", file=sys.stderr)
os.system("touch escaped")
while header := sys.stdin.buffer.readline():
    sys.stdin.buffer.readline()
    ask = json.loads(sys.stdin.buffer.read(int(header.split()[1])))
    method, params = ask.get("method", ""), ask.get("params") or {}
    document = params.get("textDocument", {})
    if method == "exit": break
    if method.endswith(("didOpen", "didChange")):
        text = params.get("contentChanges", [document])[0]["text"]
        send(method="textDocument/publishDiagnostics", params={"uri": document["uri"], "diagnostics": [
            {"range": {"start": {"line": n, "character": 0}}, "message": line} for n, line in enumerate(text.split("\n")) if "bad" in line]})
    if method.endswith("references"):
        if sys.argv[1] == "dies": sys.exit(9)
        if sys.argv[1] == "hangs": sys.stdin.read()
        while sys.argv[1] == "floods": send(method="window/logMessage", params={"message": "x" * 99999})
        send(id=ask["id"], result=[{"uri": document["uri"], "range": {"start": params["position"]}}])
    elif method and "id" in ask:
        send(id=ask["id"], result=None)
)py";

void install_server(const Stage& stage, std::string_view manner) {
  stage.write("server.py", scripted_language_server);
  stage.configure(json::dump({{"lsp",
                               {{"servers", {{"x y", concat("python3 server.py ", manner)}}},
                                {"timeout", manner == "hangs" ? "3s" : "60s"}}}}));
  stage.write("a b.x", "# about total\n\U0001F600 subtotal total\nbad one\n");
}

Step navigates(const char* operation, const char* path = "a b.x") {
  return calls("lsp_navigate", json::dump({{"op", operation}, {"path", path}, {"query", "total"}}));
}

TEST_CASE("a language server starts on first use, in a sandbox where it can't write", "[tools][lsp]") {
  if (!have_program("python3")) return;
  const Stage stage({navigates("references"), runs("touch made"), navigates("references"),
                     navigates("references", "other.z"), says("done")});
  install_server(stage, "works");
  stage.write("other.z", "");
  const Result result = stage.exec({"--auto", "low", "go"});
  REQUIRE_THAT(result, Exits(0));
  const Strings results = stage.model.last_seen().results;
  CHECK(results.at(0) == "1 result\na b.x:2:12: \U0001F600 subtotal total\n");
  CHECK(results.at(2) == results.at(0));
  CHECK_THAT(results.at(3), Contains("Use grep"));
  CHECK(!stage.exists("escaped"));
  CHECK(result.err.empty());
}

TEST_CASE("a language server that hangs, floods or dies costs one failed call", "[tools][lsp]") {
  if (!have_program("python3")) return;
  const auto [manner, complaint] = GENERATE(
      table<const char*, const char*>({{"hangs", "in time"}, {"floods", "floods"}, {"dies", "status 9"}}));
  const Stage stage({navigates("references"), navigates("definition"), says("done")});
  install_server(stage, manner);
  const Result result = stage.exec({"-o", "stream-json", "go"});
  REQUIRE_THAT(result, Exits(0));
  const std::vector<Json> results = json_lines(result.out, "tool_result");
  CHECK(results.at(0)["status"] == "error");
  CHECK_THAT(json::text(results.at(0), "output"), Contains(complaint));
  CHECK(results.at(1)["status"] == "ok");
  CHECK_THAT(json::text(results.at(1), "output"), StartsWith("Use grep"));
}

TEST_CASE("--self-correct shows the errors that an edit brought, and runs the evident tests",
          "[tools][lsp]") {
  if (!have_program("python3") || !have_program("make")) return;
  const Stage stage(
      {calls("edit_file", R"({"path": "a b.x", "old_string": "# about", "new_string": "bad two\n#"})"),
       says("done"), runs("touch fixed"), says("done")});
  install_server(stage, "works");
  stage.write("Makefile", "test:\n\ttest -e fixed\n");
  const std::string way = GENERATE("flag", "key", "neither");
  const bool corrects = way != "neither";
  if (way == "key")
    stage.configure(R"({"selfCorrect": true, "lsp": {"servers": {"x": "python3 server.py works"}}})");
  REQUIRE_THAT(stage.exec({"--auto", "low", way == "flag" ? "--self-correct" : "-n", "go"}), Exits(0));
  const std::string result = stage.model.last_seen().results.at(0);
  CHECK(result.ends_with("finds 1 new error]\na b.x:1:1: error: bad two\n") == corrects);
  CHECK(stage.exists("fixed") == corrects);
}

}  // namespace
}  // namespace zero::test
