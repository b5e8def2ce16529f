#include <unistd.h>
#include <nlohmann/json.hpp>

#include "attach/mcp_attachment.hpp"
#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "mcp/authorizer.hpp"
#include "mcp/content.hpp"
#include "mcp/tools.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"
#include "setup/known_secrets.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {
namespace {

/// The server that the first operand names, for one request.
class ConnectedServer {
 public:
  ConnectedServer(const Arguments& arguments, const os::Environment& environment)
      : arguments_(arguments),
        servers_(arguments, environment),
        server_(servers_.named(arguments.operands().front())) {
    if (server_.disabled) throw Error(Exit::usage, concat(server_.name, " is disabled; see zero mcp enable"));
    server_.tool_timeout = arguments.duration("timeout").value_or(server_.tool_timeout);
    if (server_.tool_timeout == 0ms) throw Error(Exit::usage, "--timeout must be above 0");
    setup::learn_secret_files(setup(), {setup().directory});
  }

  const setup::Setup& setup() const { return servers_.setup(); }

  void perform(const std::function<void(mcp::Client&)>& work) const {
    servers_.guard(server_, [&] {
      const std::unique_ptr<mcp::Client> client = attach::mcp_client(server_, setup(), setup().directory);
      if (os::is_terminal(STDERR_FILENO))
        client->on_progress = [this](const Json& report) { show_progress(report); };
      client->connect();
      work(*client);
      client->close();
    });
  }

  /// With --json the whole result, and else `text`.
  void print(const Json& result, const std::string& text) const {
    const std::string plain = arguments_.has("json") ? json::pretty(result) + '\n' : text;
    const std::string masked = setup().masker.mask(plain);
    os::print(masked);
    if (masked != plain) setup().warn("a secret in the output was masked");
  }

  void print_content(const Json& result) const {
    const std::string text = mcp::output_from(result, mcp::Audience::script).text;
    print(result, text.empty() || text.ends_with('\n') ? text : text + '\n');
  }

  void print_list(const char* key, const Json& items, const char* name) const {
    std::vector<Strings> table;
    for (const Json& item : items) {
      Strings words{json::text(item, name)};
      for (const Json& argument : json::items(item, "arguments"))
        words.push_back(concat(json::text(argument, "name"), json::flag(argument, "required") ? "" : "?"));
      table.push_back(
          {join(words, " "), json::text(item, item.contains("description") ? "description" : "name")});
    }
    servers_.print({{key, items}}, table);
  }

 private:
  void show_progress(const Json& report) const {
    const Json& total = json::member(report, "total");
    os::print_note(setup().masker.mask(concat("[", json::dump(json::member(report, "progress")),
                                              total.is_null() ? "" : "/" + json::dump(total), "] ",
                                              quotation(json::text(report, "message")))));
  }

  const Arguments& arguments_;
  Servers servers_;
  mcp::Server server_;
};

/// The KEY=VALUE operands after the first two, all as text.
Json pairs_given(const Arguments& arguments) {
  Json pairs = Json::object();
  for (size_t i = 2; i < arguments.operands().size(); ++i) {
    const std::string& word = arguments.operands()[i];
    const auto [key, value] = cut(word, '=');
    if (key.empty() || key == word) throw Error(Exit::usage, concat("argument ", i - 1, " is not KEY=VALUE"));
    if (!utf8::is_valid(word)) throw Error(Exit::usage, concat("the value of ", key, " is not UTF-8"));
    if (!pairs.emplace(key, value).second) throw Error(Exit::usage, concat(key, " is given twice"));
  }
  return pairs;
}

/// From --args or from stdin; null if they are given as pairs.
Json object_given(const Arguments& arguments) {
  const Strings& words = arguments.operands();
  const bool piped =
      arguments.value("args") == "-" || (!arguments.has("args") && words.size() == 3 && words[2] == "-");
  if (arguments.has("args") && words.size() > 2)
    throw Error(Exit::usage, "give --args, - or KEY=VALUE, but only one of them");
  if (!piped && !arguments.has("args")) return nullptr;
  try {
    Json object = json::parse(piped ? os::read_all(STDIN_FILENO, mcp::max_message_size, "stdin")
                                    : arguments.value("args").value_or(""),
                              json::Comments::allowed);
    if (!object.is_object()) throw Error("they are not an object");
    return object;
  } catch (const Error& error) {
    throw Error(Exit::usage, concat("the arguments must be a JSON object: ", error.what()));
  }
}

Json tool_named(const Json& tools, const std::string& name) {
  Strings names;
  for (const Json& tool : tools) {
    if (names.emplace_back(json::text(tool, "name")) == name) return tool;
  }
  const std::string hint = spelling_hint(name, names);
  throw Error(Exit::usage,
              concat("it has no tool '", name, "'", hint.empty() ? "; see zero mcp tools" : hint));
}

}  // namespace

Exit call(const Arguments& arguments, const os::Environment& environment) {
  const ConnectedServer visit(arguments, environment);
  const Json object = object_given(arguments);
  const Json pairs = object.is_null() ? pairs_given(arguments) : Json();
  Json result;
  visit.perform([&](mcp::Client& client) {
    const Json tool = tool_named(client.tools(visit.setup().warn), arguments.operands()[1]);
    const Json given =
        object.is_null() ? mcp::typed_arguments(pairs, json::member(tool, "inputSchema")) : object;
    try {
      result = client.call(tool, given);
    } catch (const mcp::LoginNeeded&) {
      throw;
    } catch (const Error& error) {
      throw Error(error.what());  // the tool may have run, so this is no plea to try again
    }
    visit.print_content(result);
  });
  return json::flag(result, "isError") ? Exit::failure : Exit::done;
}

Exit read(const Arguments& arguments, const os::Environment& environment) {
  const ConnectedServer visit(arguments, environment);
  visit.perform([&](mcp::Client& client) {
    if (arguments.operands().size() == 1)
      return visit.print_list("resources", client.list("resources/list", "resources"), "uri");
    const Json result = client.request("resources/read", {{"uri", arguments.operands()[1]}});
    std::string bytes;
    for (const Json& part : json::items(result, "contents")) {
      const std::optional<std::string> blob = from_base64(json::text(part, "blob"));
      if (!blob) throw Error("its blob is not base64");
      bytes += json::text(part, "text") + *blob;
    }
    visit.print(result, bytes);
  });
  return Exit::done;
}

Exit prompt(const Arguments& arguments, const os::Environment& environment) {
  const ConnectedServer visit(arguments, environment);
  const Json pairs = pairs_given(arguments);
  visit.perform([&](mcp::Client& client) {
    if (arguments.operands().size() == 1)
      return visit.print_list("prompts", client.list("prompts/list", "prompts"), "name");
    visit.print_content(
        client.request("prompts/get", {{"name", arguments.operands()[1]}, {"arguments", pairs}}));
  });
  return Exit::done;
}

}  // namespace zero::cmd::mcp_verbs
