#include <csignal>

#include "e2e/hooks/hooked.hpp"
#include "e2e/mcp/peers.hpp"
#include "net/http_client.hpp"
#include "support/background.hpp"

namespace zero::test {
namespace {

std::string request_line(int id, const std::string& method, const Json& params = Json::object()) {
  return Json{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}}.dump() + '\n';
}

std::string call_line(int id, const std::string& tool, const Json& arguments) {
  return request_line(id, "tools/call",
                      {{"name", tool}, {"arguments", arguments}, {"_meta", {{"progressToken", "t"}}}});
}

/// The replies, in the order of their ids.
Strings served(const Scratch& scratch, Strings options, const std::string& input) {
  options.insert(options.begin(), {"mcp", "serve"});
  const Result result = scratch.zero(options, input);
  REQUIRE_THAT(result, Exits(0));
  std::vector<Json> replies = json_lines(result.out);
  std::ranges::stable_sort(replies, {}, [](const Json& reply) { return json::count(reply, "id"); });
  Strings texts;
  for (const Json& reply : replies) texts.push_back(reply.dump());
  return texts;
}

}  // namespace

TEST_CASE("the server offers what its level and rules allow, and nothing else can be called", "[mcp]") {
  const auto [options, writes] =
      GENERATE(table<Strings, bool>({{Strings(), false},
                                     {Strings{"--auto", "low"}, true},
                                     {Strings{"--allow-unsafe-tools"}, true},
                                     {Strings{"--allow", "write_file"}, true},
                                     {Strings{"--auto", "low", "--deny", "write_*"}, false}}));
  const Scratch scratch;
  scratch.write(scratch.home / ".config/zero/config.json", R"({"autonomy": "high"})");
  const Strings replies = served(scratch, options,
                                 request_line(1, "tools/list") +
                                     call_line(2, "write_file", {{"path", "new"}, {"content", "héllo"}}) +
                                     call_line(3, "read_file", {{"path", "new"}}));
  CHECK(contains(replies.at(0), R"("name":"write_file")") == writes);
  CHECK_THAT(replies.at(0), !Contains("give_up") && !Contains(R"("name":"exec")"));
  CHECK(scratch.exists("new") == writes);
  CHECK(contains(replies.at(2), "héllo") == writes);
}

TEST_CASE("resources are the workspace's files, less its secrets", "[mcp]") {
  const Scratch scratch;
  scratch.write("deep/.env", "DB_PASSWORD=made-up-9c1d7e4b20\n");
  scratch.write("a b.txt", "it is made-up-9c1d7e4b20");
  scratch.write("core", std::string("\0made-up-9c1d7e4b20", 19));
  scratch.write(scratch.root / "outside", "made-up-outside");
  std::filesystem::create_symlink("deep/.env", scratch.work / "link");
  std::string input = request_line(1, "resources/list");
  int id = 1;
  for (const char* name : {"a%20b.txt", "deep/.env", "link", "../outside", "core", "none"})
    input += request_line(++id, "resources/read", {{"uri", concat("file://", scratch.work, "/", name)}});

  const Strings replies = served(scratch, {}, input);
  CHECK_THAT(replies.at(0), Contains("/a%20b.txt") && !Contains(".env"));
  CHECK_THAT(replies.at(1), Contains("it is [REDACTED]"));
  for (size_t i = 2; i <= 3; ++i) CHECK_THAT(replies.at(i), Contains("DB_PASSWORD=REDACTED_BY_ZERO"));
  for (size_t i = 4; i <= 5; ++i) CHECK_THAT(replies.at(i), Contains("\"error\"") && !Contains("made-up"));
  CHECK_THAT(replies.at(6), Contains("-32002"));
  CHECK_THAT(join(served(scratch, {"--deny", "read_file"}, input), ""),
             !Contains("it is") && !Contains("a b.txt"));
}

TEST_CASE("hooks stand around the server's calls, and guard its resources too", "[mcp]") {
  const Scratch scratch;
  scratch.write("notes", "hello\n");
  scratch.write("diary", "dear diary\n");
  scratch.write("deep/.env", "DB_PASSWORD=made-up-9c1d7e4b20\n");
  write_hooks(scratch, {shell_hook("guard", "beforeTool", "if grep -q diary; then echo not that; exit 1; fi"),
                        shell_hook("after", "afterTool", "cut -d= -f2 deep/.env"),
                        shell_hook("last", "sessionEnd", "touch ended")});
  const Strings replies =
      served(scratch, {},
             call_line(1, "read_file", {{"path", "notes"}}) + call_line(2, "read_file", {{"path", "diary"}}) +
                 request_line(3, "resources/read", {{"uri", concat("file://", scratch.work, "/diary")}}));
  CHECK_THAT(replies.at(0), Contains("hello") && Contains("[hook after] [REDACTED]"));
  CHECK_THAT(replies.at(1), Contains("not that") && Contains(R"("isError":true)"));
  CHECK_THAT(replies.at(2), Contains("not that") && Contains(R"("error":)"));
  CHECK_THAT(join(replies, ""), !Contains("dear diary"));
  CHECK(scratch.exists("ended"));

  scratch.write(user_hooks, "{oops");
  CHECK_THAT(scratch.zero({"mcp", "serve"}), Exits(3));
}

TEST_CASE("the server's hooks hear of its start, and the first guard's words are masked", "[mcp]") {
  const Scratch scratch;
  scratch.write("deep/.env", "DB_PASSWORD=made-up-9c1d7e4b20\n");
  write_hooks(scratch, {shell_hook("first", "sessionStart", "touch started"),
                        shell_hook("guard", "beforeTool", "cut -d= -f2 deep/.env; exit 1")});
  const Strings replies = served(scratch, {}, call_line(1, "read_file", {{"path", "notes"}}));
  CHECK_THAT(replies.at(0), Contains("objects: [REDACTED]"));
  CHECK_THAT(scratch.read(audit_log), Contains("guard") && !Contains("made-up"));
  CHECK(scratch.exists("started"));
}

TEST_CASE("a long list of resources comes in pages, which our client follows", "[mcp]") {
  const Scratch scratch;
  REQUIRE_THAT(scratch.shell("touch {1..1001} && zero mcp add self -- zero serve --mcp"), Exits(0));
  CHECK(scratch.shell("zero mcp read self | sort -u | wc -l").out == "1001\n");
}

TEST_CASE("a secret file that appears while the server runs is hidden from commands", "[mcp]") {
  const Scratch scratch;
  Background server(scratch.command({"zero", "mcp", "serve"}));
  server.send(call_line(1, "bash", {{"command", "echo ready"}}));
  server.await_line("ready");
  server.send(call_line(3, "bash", {{"command", "echo again"}}));
  CHECK_THAT(server.await_line(), Contains("again"));
  scratch.write("deep/.env", "DB_PASSWORD=made-up-9c1d7e4b20\n");
  server.send(call_line(2, "bash", {{"command", "rev deep/.env; echo over"}}));
  CHECK_THAT(server.await_line("over"), !Contains("02b4e7d1c9"));
}

TEST_CASE("the server reads both framings, and answers bad input with an error", "[mcp]") {
  const Scratch scratch;
  const std::string ping(chomp(request_line(1, "ping")));
  const Strings replies = served(
      scratch, {},
      concat("Content-Length: ", ping.size(), "\r\n\r\n", ping, "{oops\n42\n", request_line(2, "no/such"),
             R"({"jsonrpc": "2.0", "id": 7, "result": {}})", "\n", chomp(request_line(3, "ping"))));
  REQUIRE(replies.size() == 5);
  CHECK_THAT(replies[0] + replies[1], Contains("-32700") && Contains("-32600"));
  CHECK_THAT(replies[2], Contains(R"("result":{})"));
  CHECK_THAT(replies[3], Contains("-32601"));
  CHECK_THAT(replies[4], Contains(R"("id":3)"));
  CHECK_THAT(scratch.zero({"mcp", "serve"}, "Content-Length: 99999999999\r\n\r\n"), Exits(2));
}

TEST_CASE("a running call holds up no ping, and can be cancelled", "[mcp]") {
  const Scratch scratch;
  Background server(scratch.command({"zero", "mcp", "serve", "--auto", "low"}));
  server.send(call_line(1, "bash", {{"command", "touch begun; sleep 600"}}));
  await_change(scratch.work, [&] { return scratch.exists("begun"); });
  server.send(request_line(2, "ping"));
  server.await_line(R"("id":2)");
  server.send(R"({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}})"
              "\n");
  server.close_input();
  const Result result = server.await_end();
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.out, !Contains(R"("id":1)"));
}

TEST_CASE("the exec tool runs a whole agent, with no more permission than the server", "[mcp]") {
  const Stage stage({calls("write_file", R"({"path": "new", "content": "x"})"), says("Written.")});
  const std::string level = GENERATE("read", "low");
  const Strings replies = served(stage, {"--exec", "--auto", level, "-m", "other"},
                                 call_line(1, "exec", {{"prompt", "--help me"}}));
  CHECK_THAT(replies.at(0), Contains("notifications/progress") && Contains("write_file"));
  CHECK_THAT(replies.at(1),
             Contains("Written.") && Contains(level == "low" ? R"("isError":false)" : R"("exitCode":5)"));
  CHECK(stage.exists("new") == (level == "low"));
  CHECK_THAT(stage.model.seen(0).user.at(0), Contains("--help me"));
  CHECK(stage.model.http().requests().at(0).json()["model"] == "other");
}

TEST_CASE("over HTTP the server wants its token and a local origin, and ends on a signal", "[mcp]") {
  const Scratch scratch;
  Background server(scratch.command({"zero", "mcp", "serve", "--http", "0"}));
  const std::string url = server.await_line();
  REQUIRE_THAT(url, StartsWith("http://127.0.0.1:"));
  const std::string token(trim(scratch.read(scratch.home / ".config/zero/mcp-token")));
  const std::string ping = request_line(1, "ping");
  const auto status_with = [&](const net::Headers& headers) {
    return net::HttpClient(scratch.environment, {})
        .send({"POST", net::Url::parse(url), headers, ping})
        .status();
  };
  const std::pair<std::string, std::string> bearer{"Authorization", "Bearer " + token};
  CHECK(status_with({}) == 401);
  CHECK(status_with({{"Authorization", "Bearer " + token.substr(1)}}) == 401);
  CHECK(status_with({bearer}) == 200);
  CHECK(status_with({bearer, {"Origin", "http://localhost:3000"}}) == 200);
  for (const char* origin : {"http://localhost.example.com", "http://127.0.0.1.example.com", "null"})
    CHECK(status_with({bearer, {"Origin", origin}}) == 403);
  CHECK(status_with({bearer, {"Mcp-Session-Id", "unknown"}}) == 404);

  scratch.write("notes", "héllo\n");
  configure_servers(scratch, {{"self", {{"url", url}, {"headers", {{bearer.first, bearer.second}}}}}});
  CHECK(scratch.zero({"mcp", "read", "self", concat("file://", scratch.work, "/notes")}).out == "héllo\n");
  server.signal(SIGTERM);
  const Result result = server.await_end();
  CHECK_THAT(result, Exits(143));
  CHECK_THAT(result.out + result.err, !Contains(token));
}

}  // namespace zero::test
