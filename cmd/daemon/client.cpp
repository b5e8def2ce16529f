// The verbs that talk to a server.
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "credential/daemon_token.hpp"
#include "credential/variables.hpp"
#include "daemon/links.hpp"
#include "exec.hpp"
#include "operand_input.hpp"
#include "os/atomic_file.hpp"
#include "os/random.hpp"
#include "os/stdio.hpp"
#include "verbs.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd::daemon_verbs {
namespace {

constexpr size_t runs_in_status = 20;

std::string name_given(const Arguments& arguments, std::string_view option, const std::string& otherwise) {
  const auto parse = [](const std::string& text) {
    return daemon::is_name(text) ? std::optional(text) : std::nullopt;
  };
  return arguments.parsed(option, parse, daemon::any_name).value_or(otherwise);
}

std::optional<daemon::Link> link_given(const Arguments& arguments) {
  return arguments.has("link") ? std::optional(daemon::Link::read(arguments.paths("link").front()))
                               : std::nullopt;
}

daemon::DaemonClient client_for(const Arguments& arguments, const os::Environment& environment) {
  const daemon::Link link =
      link_given(arguments).value_or(daemon::Link{arguments.value("remote").value_or("")});
  if (arguments.has("remote") || arguments.has("link")) {
    return {daemon::RemoteServer{
                link.address, credential::daemon_token(environment, path_given(arguments, "token-file")),
                arguments.has("ca-cert") ? path_given(arguments, "ca-cert") : Path(link.ca_file),
                arguments.value("server-name").value_or(link.server_name)},
            environment};
  }
  for (const char* option : {"token-file", "ca-cert", "server-name"}) {
    if (arguments.has(option)) throw Error(Exit::usage, concat("--", option, " needs --remote or --link"));
  }
  return {std::nullopt, environment};
}

void print_answer_alone(std::string_view lines) {
  while (!lines.empty()) {
    const Json event = json::parse_or_null(take_line(lines));
    if (json::text(event, "type") == "final") os::print(concat(chomp(json::text(event, "text")), "\n"));
    if (json::text(event, "type") == "warning") os::print_note("zero: " + json::text(event, "message"));
  }
}

Exit follow_run(const Json& command, const Arguments& arguments, const os::Environment& environment) {
  const auto parse_is_text = [](const std::string& name) {
    return is_one_of(name, "text stream-json") ? std::optional(name == "text") : std::nullopt;
  };
  const bool as_text =
      arguments.parsed("output-format", parse_is_text, "stream-json or text").value_or(false);
  const std::string& name = json::text(command, "session");
  try {
    client_for(arguments, environment).follow(command, [&](std::string_view lines) {
      if (arguments.has("detach") && !arguments.has("json"))
        return os::print(lines.empty() ? "" : name + '\n');
      as_text ? print_answer_alone(lines) : os::print(lines);
    });
  } catch (const Stop& stop) {
    if (std::string_view(stop.what()).empty()) throw;
    throw Stop(stop.exit(),
               concat(stop.what(), "; the run goes on, unless you end it with: zero daemon cancel ", name));
  }
  return Exit::done;
}

}  // namespace

Exit daemon_status(const Arguments& arguments, const os::Environment& environment) {
  const std::optional<Json> status = status_if_up(client_for(arguments, environment));
  if (!status) return print_reply(arguments, {{"running", false}}, "The daemon is not running.\n");
  const Json& runs = json::items(*status, "sessions");
  std::vector<Strings> rows{{"RUN", "STATE", "EXIT", "SESSION", "REASON"}};
  for (size_t at = 0; at < runs.size(); ++at) {
    const Json& run = runs[at];
    if (run.contains("exitCode") && at + runs_in_status < runs.size()) continue;
    rows.push_back({json::text(run, "id"), json::text(run, "state"),
                    run.contains("exitCode") ? concat(json::count(run, "exitCode")) : "-",
                    json::text(run, "sessionId"), json::text(run, "reason")});
  }
  return print_reply(
      arguments, *status,
      concat("The daemon is running as process ", json::count(*status, "pid"), " since ",
             json::text(*status, "startedAt"), ": ", json::items(*status, "workers").size(), " of ",
             json::count(*status, "poolSize"), " workers busy, ", json::count(*status, "queueDepth"),
             " queued.\n", runs.empty() ? "" : format_table(rows)));
}

Exit queue_run(const Arguments& arguments, const os::Environment& environment) {
  const std::optional<daemon::Link> link = link_given(arguments);
  Path directory = arguments.value("cwd").value_or("");
  if (link) directory = link->remote_path / directory;
  if (!link && !arguments.has("remote"))
    directory = workspace::existing_directory(directory.empty() ? "." : directory);
  const child::Flags flags = exec_flags_in(arguments);
  const std::string prompt = prompt_in(arguments);
  const bool has_task =
      !trim(prompt).empty() || flags.get("file") || flags.get("resume") || flags.get("continue");
  std::string input;
  if (arguments.has("stdin") || (!has_task && !os::is_terminal(STDIN_FILENO) && !arguments.has("no-stdin"))) {
    input = read_piped_text(daemon::max_frame_size);
  } else if (!arguments.has("no-stdin") && os::has_piped_input()) {
    os::print_note("zero: stdin is not read; pass --stdin to give it to the run, or -n");
  }
  if (!has_task && trim(input).empty())
    throw Error(Exit::usage, "no prompt; give one as an argument, or on stdin");
  return follow_run({{"type", "run"},
                     {"session", name_given(arguments, "session", os::random_hex(12))},
                     {"request", os::random_hex(24)},
                     {"cwd", directory},
                     {"args", flags.words()},
                     {"prompt", utf8::escaped(prompt)},
                     {"input", utf8::escaped(input)},
                     {"detach", arguments.has("detach")}},
                    arguments, environment);
}

Exit attach_to_run(const Arguments& arguments, const os::Environment& environment) {
  return follow_run({{"type", "attach"}, {"session", arguments.operands().front()}}, arguments, environment);
}

Exit cancel_run(const Arguments& arguments, const os::Environment& environment) {
  const std::string& name = arguments.operands().front();
  const Json run =
      json::member(client_for(arguments, environment).ask({{"type", "cancel"}, {"session", name}}), "run");
  return print_reply(arguments, run,
                     concat("Run ", name, " has ended with status ", json::count(run, "exitCode"),
                            run.contains("reason") ? ": " + json::text(run, "reason") : "", ".\n"));
}

Exit fetch_patch(const Arguments& arguments, const os::Environment& environment) {
  client_for(arguments, environment).fetch(arguments.operands().front(), os::print);
  return Exit::done;
}

Exit make_link(const Arguments& arguments, const os::Environment& environment) {
  if (arguments.has("show")) {
    const Json link = daemon::Link::read(arguments.paths("show").front()).to_json();
    std::vector<Strings> rows;
    for (const auto& [name, value] : link.items()) rows.push_back({name, value});
    return print_reply(arguments, link, format_table(rows));
  }
  daemon::Link link{required(arguments, "remote"), arguments.value("server-name").value_or(""),
                    path_given(arguments, "ca-cert"), name_given(arguments, "id", required(arguments, "id"))};
  const daemon::DaemonClient client = client_for(arguments, environment);
  daemon::upload(
      link, workspace::existing_directory(arguments.value("repo").value_or(".")), arguments.has("force"),
      credential::without_keys(environment, {}), [&] { return client.dial("bundle"); },
      [](const std::string& message) { os::print_note("zero: " + message); });
  print_reply(arguments, link.to_json(), link.remote_path + '\n');
  if (arguments.has("out"))
    os::write_public_file(path_given(arguments, "out"), json::pretty(link.to_json()) + '\n');
  return Exit::done;
}

}  // namespace zero::cmd::daemon_verbs
