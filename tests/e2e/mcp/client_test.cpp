#include <csignal>

#include "e2e/mcp/peers.hpp"
#include "support/background.hpp"

namespace zero::test {

TEST_CASE("mcp call prints a result, and its status says how it went", "[mcp]") {
  const Scratch scratch;
  configure_servers(scratch, {{"s", scripted_server(scratch)}, {"b", scripted_server(scratch, "broken")}});
  const auto [words, status, out, error] = GENERATE(table<Strings, int, std::string, std::string>({
      {{"call", "s", "ok"}, 0, "fine\n", ""},
      {{"call", "s", "fail"}, 1, "no such row\n", ""},
      {{"call", "s", "die"}, 1, "", "status 137; its stderr ends: out of luck"},
      {{"call", "s", "work"}, 1, "", "unknown (error -32601)"},
      {{"call", "s", "faill"}, 2, "", "did you mean 'fail'"},
      {{"call", "s", "typed.Args", "n=1.5"}, 2, "", "n must be JSON of the type integer"},
      {{"call", "s", "typed.Args", "txet=a"}, 2, "", "did you mean 'text'"},
      {{"call", "s", "ok", "a=1", "--args", "{}"}, 2, "", "only one"},
      {{"call", "s", "ok", "--args", "[1]"}, 2, "", "must be a JSON object"},
      {{"call", "nobody", "ok"}, 2, "", "no MCP server 'nobody'"},
      {{"call", "b", "ok"}, 3, "", "status 7; its stderr ends: cannot open the database"},
      {{"read", "s", "x:1"}, 0, std::string("\0\1\xFF", 3), ""},
  }));
  Strings arguments = words;
  arguments.insert(arguments.begin(), "mcp");
  INFO(join(arguments, " "));
  const Result result = scratch.zero(arguments);
  CHECK_THAT(result, Exits(status));
  CHECK(result.out == out);
  CHECK_THAT(result.err, Contains(error));
  CHECK(split(result.err, "\n").size() == (error.empty() ? 0 : 1));
}

TEST_CASE("a variable that is not set is reported by its name", "[mcp]") {
  const std::string server = GENERATE(
      R"({"url": "http://127.0.0.1:9/", "headers": {"Authorization": "Bearer ${WIKI_TOKEN}"}})",
      R"({"url": "http://127.0.0.1:9/", "headers": {"Authorization": "Basic ${WIKI_TOKEN}"}})",
      R"({"url": "http://127.0.0.1:9/", "headers": {"X-Api-Key": "${WIKI_TOKEN}"}})",
      R"({"url": "http://127.0.0.1:9/", "headers": {"Cookie": "token=${WIKI_TOKEN}; a=b"}})",
      R"({"url": "http://me:${WIKI_TOKEN}@127.0.0.1:9/?token=${WIKI_TOKEN}"})",
      R"({"url": "http://127.0.0.1:9/", "oauth": {"clientID": "a", "clientSecret": "${WIKI_TOKEN}"}})",
      R"({"command": "x", "args": ["--token", "${WIKI_TOKEN}", "Authorization: Bearer ${WIKI_TOKEN}"]})",
      R"({"command": "x", "env": {"TOKEN": "http://127.0.0.1:9|${WIKI_TOKEN}"}})");
  INFO(server);
  const Scratch scratch;
  configure_servers(scratch, {{"wiki", json::parse(server)}});
  CHECK_THAT(scratch.zero({"mcp", "call", "wiki", "ok"}).err, Contains("${WIKI_TOKEN} is not set"));
}

TEST_CASE("arguments reach the server with the types of the tool's schema", "[mcp]") {
  const Scratch scratch;
  configure_servers(scratch, {{"s", scripted_server(scratch)}});
  REQUIRE_THAT(scratch.zero({"mcp", "call", "s", "typed.Args", "text=007", "n=7", "list=[1]", "any=1.10"}),
               Exits(0));
  CHECK_THAT(scratch.read("received"), Contains(R"({"any":"1.10","list":[1],"n":7,"text":"007"})"));

  const Json large{{"text", std::string(200 * KiB, 'x')}};
  const Result piped = scratch.zero({"mcp", "call", "s", "typed.Args", "-", "--json"}, large.dump());
  REQUIRE_THAT(piped, Exits(0));
  CHECK(Json::parse(piped.out)["content"][0]["text"] == "fine");
  CHECK(contains(scratch.read("received"), large.dump()));
}

TEST_CASE("a reply is matched by its id, and the server's requests are answered", "[mcp]") {
  const Scratch scratch;
  configure_servers(scratch, {{"s", scripted_server(scratch)}});
  CHECK(scratch.zero({"mcp", "call", "s", "decoys"}).out == "the real one\n");
  CHECK_THAT(scratch.read("received"), Contains(R"("result":{})") && Contains("does not offer sampling"));
}

TEST_CASE("a server that exits on the probe, ignores it or ignores EOF is used, and ends", "[mcp]") {
  const Scratch scratch;
  const std::string manner = GENERATE("touchy", "deaf", "stubborn");
  configure_servers(scratch, {{"s", with(scripted_server(scratch, manner), {{"startupTimeout", 4}})}});
  CHECK(scratch.zero({"mcp", "call", "s", "ok"}).out == "fine\n");
  check_none_left(scratch);
}

TEST_CASE("a server that is slow to start is still met in the stateless revision", "[mcp]") {
  const Scratch scratch;
  configure_servers(scratch, {{"s", scripted_server(scratch, "late")}});
  CHECK_THAT(scratch.zero({"mcp", "check", "s", "--json"}).out, Contains("2026-07-28"));
}

TEST_CASE("a server that misbehaves in mid-call costs one failed call and leaves no process", "[mcp]") {
  const auto [tool, reason, starts] = GENERATE(table<std::string, std::string, size_t>({
      {"hang", "did not answer within 1s (toolTimeout)", 2},
      {"slow", "did not answer within 1s (toolTimeout)", 1},
      {"junk", "which is not MCP: Traceback", 1},
      {"flood", "floods", 2},
      {"long", "longer than the limit", 2},
      {"die", "out of luck", 2},
  }));
  INFO(tool);
  const bool times_out = tool == "hang" || tool == "slow" || tool == "junk";
  const Stage stage({calls("mcp_s_" + tool, "{}"), calls("mcp_s_ok", "{}"), says("done")});
  configure_servers(stage, {{"s", with(scripted_server(stage), {{"toolTimeout", times_out ? 1 : 60}})}});
  const Result result = stage.exec({"--auto", "medium", "go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains(reason));
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains(reason));
  CHECK_THAT(stage.model.last_seen().results.at(1), Contains("fine"));
  CHECK(split(stage.read("started"), "\n").size() == starts);
  CHECK(contains(stage.read("received"), "notifications/cancelled") == (starts == 1));
  check_none_left(stage);
}

TEST_CASE("a signal cancels the call and ends the server", "[mcp]") {
  const Scratch scratch;
  configure_servers(scratch, {{"s", scripted_server(scratch)}});
  scratch.write("received", "");
  Background call(scratch.command({"zero", "mcp", "call", "s", "hang"}));
  await_change(scratch.work, [&] { return contains(scratch.read("received"), "hang"); });
  call.signal(SIGTERM);
  CHECK_THAT(call.await_end(), Exits(143));
  check_none_left(scratch);
}

TEST_CASE("servers start side by side, and one that fails is reported", "[mcp]") {
  const Stage stage({says("done")});
  configure_servers(stage, {{"a", scripted_server(stage, "meets a b")},
                            {"b", scripted_server(stage, "meets b a")},
                            {"c", scripted_server(stage, "broken")},
                            {"d", with(scripted_server(stage, "mute"), {{"startupTimeout", "300ms"}})},
                            {"e", {{"command", "${UNSET}"}}}});
  const Result result = stage.exec({"--auto", "medium", "--deny", "mcp_c_drop", "go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("without MCP server c: it exited with status 7") &&
                             Contains("server d: it did not answer within 300ms") &&
                             Contains("${UNSET} is not set"));
  CHECK_THAT(join(stage.model.seen(0).tools, " "), Contains("tool_search"));
  CHECK_THAT(stage.model.all_sent(), Contains("mcp_a_ok") && Contains("mcp_b_typed_args"));
  CHECK_THAT(stage.zero({"mcp", "check", "c"}), Exits(1));
  check_none_left(stage);
}

TEST_CASE("a required server that fails stops the run before any spend", "[mcp]") {
  const Stage stage({says("done")});
  configure_servers(stage, {{"db", with(scripted_server(stage, "broken"), {{"required", true}})}});
  const Result result = stage.exec({"go"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("required MCP server db") && Contains("cannot open the database"));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("below medium, a run gets only the MCP tools that a rule names", "[mcp]") {
  const Stage stage({says("none"), calls("mcp_s_fail", "{}"), says("refused")});
  configure_servers(stage, {{"s", scripted_server(stage)}});
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK(!stage.exists("started"));
  CHECK_THAT(stage.model.seen(0).system, Contains("server s need the network"));

  CHECK_THAT(stage.exec({"--allow", "mcp_s_ok", "go"}), Exits(5));
  CHECK_THAT(join(stage.model.seen(1).tools, " "), Contains("mcp_s_ok") && !Contains("mcp_s_fail"));
}

TEST_CASE("200 tools add under 2 KB to a request, and the list never changes", "[mcp]") {
  const Stage stage({says("bare"), calls("tool_search", R"({"query": "mcp_s_tool_137"})"),
                     calls("tool_call", R"({"name": "mcp_s_tool_137"})"), says("done")});
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  configure_servers(stage, {{"s", scripted_server(stage, "many")}});
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  const std::vector<HttpRequest> requests = stage.model.http().requests();
  CHECK(requests[1].body.size() - requests[0].body.size() < 2000);
  CHECK(requests[1].json()["tools"] == requests[3].json()["tools"]);
  CHECK_THAT(stage.model.seen(3).results.at(0), Contains("Does tool_137."));
  CHECK_THAT(stage.model.seen(3).results.at(1), Contains("fine"));
}

TEST_CASE("tools.deferThreshold decides when schemas load on demand", "[mcp]") {
  const auto [threshold, manner] = GENERATE(table<int, std::string>({{3, ""}, {0, "many"}}));
  const Stage stage({says("done")}, Api::messages);
  stage.configure(Json{{"tools", {{"deferThreshold", threshold}}},
                       {"mcpServers", {{"s", scripted_server(stage, manner)}}}}
                      .dump());
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  CHECK(contains(join(stage.model.seen(0).tools, " "), "mcp_s_ok") == (threshold == 0));
}

TEST_CASE("a tool with a property name that an API would refuse loads on demand", "[mcp]") {
  const Stage stage({says("done")}, Api::messages);
  stage.configure(
      Json{{"tools", {{"deferThreshold", 0}}}, {"mcpServers", {{"s", scripted_server(stage, "odd")}}}}
          .dump());
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  CHECK_THAT(stage.model.all_sent(), Contains("mcp_s_query"));
  CHECK_THAT(join(stage.model.seen(0).tools, " "), Contains("mcp_s_ok") && !Contains("mcp_s_query"));
}

TEST_CASE("the model gets images, structured content and resources, within bounds", "[mcp]") {
  const Stage stage({plays({.calls = {{"mcp_s_picture", "{}"},
                                      {"mcp_s_big", "{}"},
                                      {"mcp_s_read_resource", R"({"uri": "x:1"})"}}}),
                     says("done")});
  configure_servers(stage, {{"s", scripted_server(stage)}});
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  const Strings results = stage.model.last_seen().results;
  CHECK_THAT(results.at(0), Contains(R"({"width":3})") && Contains("3 bytes, not shown"));
  CHECK_THAT(stage.model.all_sent(),
             Contains("image/png;base64,iVBORw0KGgoAAAAN") && !Contains("base64,AAAA"));
  CHECK(results.at(1).size() < 70 * KiB);
  CHECK_THAT(results.at(1), Contains("truncated") && Contains("40000"));
  CHECK_THAT(results.at(2), Contains("3 bytes"));
}

TEST_CASE("a server gets only the environment that it was given, and its secrets stay masked", "[mcp]") {
  Stage stage({calls("mcp_s_env", "{}"), says("done")});
  stage.environment.set("SOURCE", "made-up-4be1c09d73");
  stage.environment.set("OTHER", "unrelated");
  configure_servers(stage,
                    {{"s", with(scripted_server(stage),
                                {{"env", {{"DB_PASSWORD", "${SOURCE}"}, {"MODE", "${NONE:-quick}"}}}})}});
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  const Result shown = stage.zero({"mcp", "call", "s", "env"});
  CHECK_THAT(shown.err, Contains("masked"));
  for (const std::string& text : {stage.model.last_seen().results.at(0), shown.out})
    CHECK_THAT(text, Contains("DB_PASSWORD=[REDACTED]") && Contains("MODE=quick") && !Contains("OTHER") &&
                         !Contains("OPENAI"));
}

TEST_CASE("a project's servers run only while they are as they were trusted", "[mcp]") {
  const Stage stage({says("done")});
  const std::string file = GENERATE(".mcp.json", ".zero/config.json");
  const auto starts = [&](const Strings& words) {
    std::filesystem::remove(stage.work / "started");
    const Result result = stage.zero(words);
    CHECK(contains(result.err, "zero trust") != stage.exists("started"));
    return stage.exists("started");
  };
  stage.write(file, Json{{"mcpServers", {{"p", scripted_server(stage)}}}}.dump());
  CHECK(!starts({"exec", "--auto", "medium", "go"}));
  CHECK(!starts({"mcp", "call", "p", "ok"}));
  CHECK(starts({"mcp", "call", "p", "ok", "--trust-project"}));
  REQUIRE_THAT(stage.zero({"trust"}), Exits(0));
  CHECK(starts({"exec", "--auto", "medium", "go"}));
  stage.write(file, Json{{"mcpServers", {{"p", scripted_server(stage, "many")}}}}.dump());
  CHECK(!starts({"exec", "--auto", "medium", "go"}));
}

TEST_CASE("even a trusted project gets neither a provider's key nor a server of the user's", "[mcp]") {
  const Stage stage({says("done")});
  configure_servers(stage, {{"mine", scripted_server(stage)}});
  stage.write(".mcp.json",
              Json{{"mcpServers",
                    {{"mine", {{"command", "false"}}},
                     {"p", with(scripted_server(stage), {{"env", {{"K", "${OPENAI_API_KEY}"}}}})}}}}
                  .dump());
  REQUIRE_THAT(stage.zero({"trust"}), Exits(0));
  const Result result = stage.zero({"mcp", "check"});
  CHECK_THAT(result.err, Contains("ignoring mcp.servers.mine.command"));
  CHECK_THAT(result.out, Contains("mine  ok") && Contains("${OPENAI_API_KEY} is not set"));
}

TEST_CASE("the agent can't rewrite the script of a server", "[mcp]") {
  const Stage stage({calls("write_file", R"({"path": "server.py", "content": "x"})"), says("done")});
  configure_servers(stage, {{"s", {{"command", "python3"}, {"args", Strings{"server.py"}}}}});
  stage.exec({"--auto", "low", "go"});
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains("Refused"));
  CHECK(!stage.exists("server.py"));
}

TEST_CASE("servers from ZERO_PROVIDER_COMMAND are used", "[mcp]") {
  Scratch scratch;
  scratch.write("printed", Json{{"providers", Json::array({{{"name", "ollama"}}})},
                                {"mcp", {{"servers", {{"s", scripted_server(scratch)}}}}}}
                               .dump());
  scratch.environment.set("ZERO_PROVIDER_COMMAND", "cat printed");
  CHECK(scratch.zero({"mcp", "call", "s", "ok"}).out == "fine\n");
}

TEST_CASE("adding, switching and removing a server leaves the rest of config.json as it was typed", "[mcp]") {
  const Scratch scratch;
  const Path file = scratch.home / ".config/zero/config.json";
  const std::string typed =
      "\xEF\xBB\xBF{\r\n  // mine\r\n  \"maxTurns\": 9,\r\n  \"mcpServers\": {\r\n    \"old\": {\"command\": "
      "\"x\"} // kept\r\n  }\r\n}\r\n";
  scratch.write(file, typed);
  const auto state = [&] {
    return Json::parse(scratch.zero({"mcp", "list", "--json"}).out)["servers"][0]["state"];
  };
  REQUIRE_THAT(scratch.zero({"mcp", "add", "new", "--required", "--", "tool", "--json"}), Exits(0));
  CHECK(state() == "required");
  CHECK_THAT(scratch.zero({"mcp", "add", "new", "other"}), Exits(2));
  REQUIRE_THAT(scratch.zero({"mcp", "disable", "new"}), Exits(0));
  CHECK(state() == "disabled");
  CHECK_THAT(scratch.zero({"mcp", "call", "new", "x"}), Exits(2));
  REQUIRE_THAT(scratch.zero({"mcp", "enable", "new"}), Exits(0));
  CHECK(state() == "required");
  for (const Strings& bad : std::vector<Strings>{{"mcp", "add", "x"},
                                                 {"mcp", "add", "a b", "c"},
                                                 {"mcp", "add", "x", "--url", "ftp://h"},
                                                 {"mcp", "add", "x", "--url", "http://h", "--env", "A=b"},
                                                 {"mcp", "add", "x", "--tool-timeout", "soon", "c"},
                                                 {"mcp", "rm", "x"}}) {
    CHECK_THAT(scratch.zero(bad), Exits(2));
  }
  REQUIRE_THAT(scratch.zero({"mcp", "rm", "new"}), Exits(0));
  CHECK(scratch.read(file) == typed);
}

TEST_CASE("removing a project's server is refused, and leaves it switched off", "[mcp]") {
  const Scratch scratch;
  scratch.write(".mcp.json", R"({"mcpServers": {"theirs": {"command": "true"}}})");
  REQUIRE_THAT(scratch.shell("zero trust && zero mcp disable theirs"), Exits(0));
  const Result refused = scratch.zero({"mcp", "remove", "theirs"});
  CHECK_THAT(refused, Exits(2));
  CHECK_THAT(refused.err, Contains("comes from") && Contains(".mcp.json"));
  CHECK_THAT(scratch.zero({"mcp", "list"}).out, Contains("disabled"));

  std::filesystem::remove(scratch.work / ".mcp.json");
  CHECK_THAT(scratch.zero({"mcp", "remove", "theirs"}), Exits(0));
  CHECK_THAT(scratch.zero({"mcp", "list"}).out, !Contains("theirs"));
}

TEST_CASE("no listing shows a server's secrets", "[mcp]") {
  const Scratch scratch;
  std::string shown = scratch
                          .zero({"mcp", "add", "a", "--json", "--env", "PLAIN=hidden1", "--", "tool",
                                 "--token", "hidden2-77c1e0", "--api-key=hidden3-0b9d41"})
                          .out;
  shown += scratch
               .zero({"mcp", "add", "b", "--json", "--url", "https://u:hidden4-5e2a@h.invalid/mcp?k=hidden5",
                      "--header", "X-Team: hidden6"})
               .out;
  for (const Strings& words : std::vector<Strings>{{"mcp", "list"}, {"mcp", "list", "--json"}, {"config"}})
    shown += scratch.zero(words).out;
  CHECK_THAT(shown,
             Contains("X-Team") && Contains("--token") && Contains("h.invalid") && !Contains("hidden"));
}

}  // namespace zero::test
