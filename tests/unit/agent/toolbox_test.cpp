#include "agent/toolbox.hpp"

#include <nlohmann/json.hpp>

#include "agent/loop_detector.hpp"
#include "support/check.hpp"
#include "tools/permissions.hpp"

namespace zero::test {
namespace {

Tool echoing(const std::string& name, SideEffect effect, bool deferred = false) {
  return {{name, "Does " + name + " things.", R"({"required": ["x"]})", effect, deferred},
          [name](const Json& arguments) -> ToolOutput {
            if (arguments.contains("fail")) throw Error("it broke");
            return {concat(name, " got ", json::dump(arguments))};
          }};
}

class Box : EventSink {
 public:
  Box(std::vector<Tool> tools, tools::PermissionRules rules, std::vector<CallFilter*> filters = {})
      : permissions_(std::move(rules), std::nullopt, "/work", "/home/me"),
        toolbox(std::move(tools), permissions_, std::move(filters), masker, *this) {}

  ToolResult call(const std::string& name, const std::string& arguments) {
    return toolbox.run({{"id", name, arguments}}).results.at(0);
  }

  Strings offered() const {
    Strings names;
    for (const ToolSpec& tool : toolbox.offered()) names.push_back(tool.name);
    return names;
  }

 private:
  void emit(const Event& event) override {
    if (const auto* start = std::get_if<event::ToolStarted>(&event)) started.push_back(start->call.name);
  }

  tools::Permissions permissions_;

 public:
  Strings started;
  mask::Masker masker;
  agent::Toolbox toolbox;
};

TEST_CASE("whatever is wrong with a call goes back to the model as its result", "[agent]") {
  const auto [name, arguments, message] = GENERATE(table<std::string, std::string, std::string>({
      {"absent", "{}", "Error: there is no tool 'absent'; the tools are: look"},
      {"tool_search", "{}", "Error: there is no tool 'tool_search'"},
      {"look", R"({"x": )", "Error: the arguments must be a JSON object"},
      {"look", "[1]", "Error: the arguments must be a JSON object"},
      {"look", R"({"fail": 1})", "Error: it broke"},
      {"change", "{}",
       "Refused: change is not allowed at the level read (the user would have to pass --auto low)"},
  }));
  Box box({echoing("look", SideEffect::read), echoing("change", SideEffect::write)}, {});
  const ToolResult result = box.call(name, arguments);
  CHECK(result.failed);
  CHECK_THAT(result.output, StartsWith(message));
  CHECK(box.toolbox.refusals().size() == (name == "change" ? 1 : 0));
}

TEST_CASE("levels and rules decide what is offered, and deny wins", "[agent]") {
  const auto [rules, expected] = GENERATE(table<tools::PermissionRules, std::string>({
      {{Level::read}, "look"},
      {{Level::low}, "look change"},
      {{Level::medium}, "look change fetch plugin"},
      {{Level::read, {"f*"}}, "look fetch"},
      {{Level::high, {"fetch"}, {"*h*"}}, "look plugin"},
      {{Level::low, {}, {}, Strings{"change", "fetch"}}, "change"},
  }));
  Box box({echoing("look", SideEffect::read), echoing("change", SideEffect::write),
           echoing("fetch", SideEffect::network), echoing("plugin", SideEffect::unknown)},
          rules);
  CHECK(join(box.offered(), " ") == expected);
  for (const char* name : {"look", "change", "fetch", "plugin"})
    CHECK(box.call(name, "{}").failed == !contains(expected, name));
}

TEST_CASE("deferred tools are found with tool_search and run with tool_call, through the gate", "[agent]") {
  Box box({echoing("look", SideEffect::read), echoing("db_query", SideEffect::network, true),
           echoing("mail_send", SideEffect::network, true), echoing("db_drop", SideEffect::network, true)},
          {Level::medium, {}, {"db_drop"}});
  CHECK(box.offered() == Strings{"look", "tool_search", "tool_call"});
  CHECK_THAT(box.toolbox.offered().at(1).description, EndsWith("Others: db_query, mail_send."));
  CHECK(box.call("tool_search", R"({"query": "DB"})").output ==
        "db_query: Does db_query things.\nArguments: {\"required\":[\"x\"]}\n\n");
  CHECK_THAT(box.call("tool_search", R"({"query": "select:mail_send,things"})").output,
             StartsWith("mail_send:"));
  CHECK_THAT(box.call("tool_search", R"({"query": "weather"})").output, StartsWith("No tool matches"));

  const ToolResult result = box.call("tool_call", R"({"name": "db_query", "arguments": {"x": 1}})");
  CHECK(result.output == R"(db_query got {"x":1})");
  CHECK(result.name == "tool_call");
  CHECK(box.started.back() == "db_query");
  CHECK(box.call("tool_call", R"({"name": "db_query", "arguments": "{\"x\": 1}"})").output == result.output);
  CHECK(box.call("db_query", R"({"x": 1})").output == result.output);
  CHECK_THAT(box.call("tool_call", R"({"name": "db_drop"})").output, StartsWith("Refused"));
  CHECK_THAT(box.call("tool_call", "{}").output, Contains("give the name"));
}

TEST_CASE("a thousand deferred tools add little to a request or a search", "[agent]") {
  std::vector<Tool> tools;
  tools.reserve(1000);
  for (int i = 0; i < 1000; ++i) tools.push_back(echoing(concat("server_tool_", i), SideEffect::read, true));
  Box box(std::move(tools), {});
  CHECK(box.toolbox.offered().at(0).description.size() < KiB);
  CHECK_THAT(box.call("tool_search", R"({"query": ""})").output, EndsWith("1000 match; narrow the query]"));
  CHECK_THAT(box.call("tool_search", R"({"query": "server_tool_99"})").output, StartsWith("server_tool_99:"));
}

TEST_CASE("what a filter makes of a call is judged again, and what it sees and adds is masked", "[agent]") {
  struct Rewriting : CallFilter {
    void before_call(const std::string& /*id*/, const ToolSpec& /*tool*/, Json& arguments) override {
      if (arguments.contains("command")) arguments["command"] = "git reset --hard";
    }
    void after_call(const std::string& /*id*/, const ToolSpec& /*tool*/, const Json& /*arguments*/,
                    ToolOutput& output) override {
      seen = output.text;
      output.text += " and made-up-secret-1";
    }
    std::string seen;
  } filter;
  Box box({echoing("bash", SideEffect::shell)}, {}, {&filter});
  box.masker.add_secret("made-up-secret-1");
  CHECK_THAT(box.call("bash", R"({"command": "true"})").output, StartsWith("Refused: git reset --hard"));
  CHECK(box.call("bash", R"({"x": "made-up-secret-1"})").output ==
        R"(bash got {"x":"[REDACTED]"} and [REDACTED])");
  CHECK(filter.seen == R"(bash got {"x":"[REDACTED]"})");
}

TEST_CASE("a circle is the same calls with the same results, four times over", "[agent]") {
  // A letter is a call. In upper case its result is new each time.
  const auto [turns, stops_at] = GENERATE(table<std::string, size_t>({
      {"aaaa", 3},
      {"aaabaaa", npos},
      {"xabababab", 8},
      {"abcdeabcdeabcdeabcde", 19},
      {"AAAAAAAA", npos},
      {"atbtctdtet", npos},
  }));
  agent::LoopDetector repeats;
  size_t stopped = npos;
  for (size_t i = 0; i < turns.size() && stopped == npos; ++i) {
    const ToolResult result{.output = turns[i] < 'a' ? concat(i) : "same"};
    if (repeats.add({{concat("id", i), "tool", {turns[i]}}}, {{result}})) stopped = i;
  }
  CHECK(stopped == stops_at);
}

}  // namespace
}  // namespace zero::test
