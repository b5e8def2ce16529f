#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "command.hpp"
#include "credential/daemon_token.hpp"
#include "credential/variables.hpp"
#include "daemon/client.hpp"
#include "daemon/links.hpp"
#include "daemon/server.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "operand_input.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/random.hpp"
#include "os/stdio.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd {
namespace {

constexpr size_t shortest_token = 16;
constexpr size_t runs_in_status = 20;

// clang-format off
constexpr Option workers_option{"workers",     'j', "N",         "run at most N at a time (default 4)"};
constexpr Option remote_option {"remote",      0,   "HOST:PORT", "talk to this server, with the token in\nZERO_DAEMON_REMOTE_TOKEN or stored under that name"};
constexpr Option token_option  {"token-file",  0,   "FILE",      "take the token from FILE"};
constexpr Option ca_option     {"ca-cert",     0,   "FILE",      "trust only these authorities"};
constexpr Option name_option   {"server-name", 0,   "NAME",      "the name in the certificate (default: HOST)"};
constexpr Option link_option   {"link",        0,   "FILE",      "take the server and the directory from this link"};
constexpr Option format_option {"output-format", 'o', "FORMAT",  "stream-json (default), or text for the answer alone", "stream-json text"};

constexpr Option start_options[]{{"foreground", 'f', "", "stay in the foreground, and log to stderr"}, workers_option, json_option};
constexpr Option query_options[]{remote_option, link_option, token_option, ca_option, name_option, json_option};
constexpr Option fetch_options[]{remote_option, link_option, token_option, ca_option, name_option};
constexpr Option attach_options[]{format_option, remote_option, link_option, token_option, ca_option, name_option, json_option};
constexpr Option daemon_run_options[]{
  {"session", 0,   "ID", "a name for the run (default: a random one)"},
  {"detach",  'd', "",   "print its name once it is queued, and return"},
  {"stdin",   0,   "",   "stdin joins the prompt, as in zero exec"},
  format_option, remote_option, link_option, token_option, ca_option, name_option, json_option,
};
constexpr Option serve_remote_options[]{
  {"addr",        0, "HOST:PORT", "where to listen; :PORT is every address of IPv4"},
  {"tls-cert",    0, "FILE",      "the certificate and its chain, in PEM"},
  {"tls-key",     0, "FILE",      "its key, in PEM"},
  token_option,
  {"allow-dir",   0, "DIR...",    "remote runs may work in DIR and beneath it"},
  {"bundle-dir",  0, "DIR",       "take links, and keep their checkouts here"},
  {"auto",        0, "LEVEL",     "the highest level of a remote run (default read)", levels},
  {"allow-flag",  0, "NAME...",   "let clients pass this flag of zero exec too"},
  {"max-conns",   0, "N",         "at most N remote connections (default 32)"},
  {"min-version", 0, "N",         "the oldest protocol to accept (default 1)"},
  workers_option,
};
constexpr Option link_options[]{
  remote_option, token_option, ca_option, name_option,
  {"repo",  0, "DIR",  "the repository to send (default: the current directory)"},
  {"id",    0, "NAME", "the name of its checkout on the server"},
  {"out",   0, "FILE", "write the link to FILE, for --link"},
  {"force", 0, "",     "replace a checkout that holds changes"},
  {"show",  0, "FILE", "only print this link"},
  json_option,
};

constexpr NamePair lacking_token[]{{"--token", "it would show in ps, so use --token-file or ZERO_DAEMON_REMOTE_TOKEN"}};
constexpr NamePair client_conflicts[]{{"link", "remote"}, {"json", "output-format"}, {"detach", "output-format"}, {"stdin", "no-stdin"}};
constexpr NamePair link_conflicts[]{{"show", "remote"}, {"show", "repo"}, {"show", "id"}, {"show", "out"}, {"show", "force"}};

/// Flags of `exec` that a queued run can't have, and why.
constexpr NamePair flags_without_queue[]{
  {"use-spec approve", "it could not be resumed; use zero exec, or zero approvals approve"},
  {"no-session fork", "it is resumed and replayed from a session of its own"},
  {"interactive input-format list-tools verbose help", "nobody is at its other end"},
};
// clang-format on

std::string required(const Arguments& arguments, std::string_view option) {
  if (arguments.value(option).value_or("").empty())
    throw Error(Exit::usage, concat("--", option, " is needed; see --help"));
  return arguments.value(option).value();
}

Path path_given(const Arguments& arguments, std::string_view option) {
  return arguments.has(option) ? std::filesystem::absolute(arguments.paths(option).front()) : Path();
}

std::string name_given(const Arguments& arguments, std::string_view option, const std::string& otherwise) {
  const auto parse = [](const std::string& text) {
    return daemon::is_name(text) ? std::optional(text) : std::nullopt;
  };
  return arguments.parsed(option, parse, daemon::any_name).value_or(otherwise);
}

child::Flags exec_flags_in(const Arguments& arguments) {
  for (const auto& [names, reason] : flags_without_queue) {
    for (const std::string& name : split(names, " ")) {
      if (arguments.has(name))
        throw Error(Exit::usage, concat("a run of the daemon can't have --", name, ", since ", reason));
    }
  }
  child::Flags flags = child::Flags(arguments.passed_on(exec_options)).remove("prompt cwd output-format");
  // A value of these that can't be a name is a piece of the prompt.
  for (const char* name : {"resume", "worktree"}) {
    if (flags.get(name) && !session::is_valid_id(*flags.get(name))) flags.remove(name).add_switch(name);
  }
  return flags;
}

void read_exec_arguments(const Strings& words, daemon::Run& run) {
  const Arguments arguments(exec_command.syntax, words);
  run.flags = exec_flags_in(arguments);
  if (arguments.has("cwd")) run.directory /= *arguments.value("cwd");
  if (const std::string more = prompt_in(arguments); !more.empty())
    run.prompt = run.prompt.empty() ? more : concat(more, " ", run.prompt);
}

daemon::ServerOptions server_options(const Arguments& arguments) {
  daemon::ServerOptions options{.read_arguments = read_exec_arguments, .exec = exec_with};
  options.workers = arguments.count("workers", 1).value_or(options.workers);
  return options;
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

std::optional<Json> status_if_up(const daemon::DaemonClient& client) {
  try {
    Json status = json::member(client.ask({{"type", "status"}}), "status");
    status["running"] = true;
    return status;
  } catch (const daemon::NotRunning&) {
    return std::nullopt;
  }
}

Exit print_reply(const Arguments& arguments, const Json& json, const std::string& text) {
  os::print(arguments.has("json") ? json::pretty(json) + '\n' : text);
  return Exit::done;
}

Exit start_daemon(const Arguments& arguments, const os::Environment& environment) {
  const daemon::ServerOptions options = server_options(arguments);
  if (arguments.has("foreground")) {
    daemon::serve(options, environment);
    return Exit::done;
  }
  const std::optional<Json> earlier = status_if_up({std::nullopt, environment});
  if (earlier && arguments.has("workers") &&
      json::count(*earlier, "poolSize") != arguments.count("workers", 1))
    throw Error(Exit::usage, "a daemon with another number of workers is running; stop it first");
  const Json status =
      earlier ? *earlier
              : daemon::start_in_background({"start", "--foreground", concat("--workers=", options.workers)},
                                            environment);
  return print_reply(arguments, status,
                     concat(earlier ? "The daemon is running already" : "Started the daemon", ", as process ",
                            json::count(status, "pid"), ".\n"));
}

Exit stop_daemon(const Arguments& /*arguments*/, const os::Environment& environment) {
  os::print(daemon::stop_daemon(environment) ? "Stopped the daemon.\n" : "The daemon is not running.\n");
  return Exit::done;
}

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

void read_what_is_allowed(const Arguments& arguments, daemon::RemoteAccess& access) {
  for (const Path& directory : arguments.paths("allow-dir"))
    access.directories.push_back(workspace::existing_directory(directory));
  if (arguments.has("bundle-dir")) {
    os::make_private_directory(path_given(arguments, "bundle-dir"));
    access.links = workspace::existing_directory(path_given(arguments, "bundle-dir"));
  }
  if (access.directories.empty() && access.links.empty())
    os::print_note("zero: no remote run can start without --allow-dir or --bundle-dir");
  access.highest_level = arguments.parsed("auto", parse_level, any_level).value_or(Level::read);
  Strings known;
  for (const Option& option : exec_options) known.emplace_back(option.name);
  for (const std::string& given : split(join(arguments.values("allow-flag"), ","), ", ")) {
    const std::string& name =
        access.more_flags.emplace_back(given.starts_with("--") ? given.substr(2) : given);
    if (std::ranges::count(known, name) == 0)
      throw Error(Exit::usage, concat("--allow-flag: zero exec has no --", name, spelling_hint(name, known)));
  }
  const Arguments forced(exec_command.syntax, arguments.operands());
  if (!prompt_in(forced).empty() || forced.has("auto") || forced.has("cwd"))
    throw Error(Exit::usage,
                "after the -- go only flags for every remote run, and no prompt, --auto or --cwd");
  parse_exec_options(arguments.operands());
  access.forced = exec_flags_in(forced);
}

Exit serve_remote(const Arguments& arguments, const os::Environment& environment) {
  const std::string address = required(arguments, "addr");
  daemon::RemoteAccess access{
      .address = arguments.parsed("addr", net::ListenAddress::parse, "HOST:PORT").value(),
      .certificate = required(arguments, "tls-cert"),
      .key = required(arguments, "tls-key"),
      .token = credential::daemon_token(environment, path_given(arguments, "token-file"))};
  if (address.starts_with(':')) access.address.host = "0.0.0.0";
  if (access.token.size() < shortest_token)
    os::print_note("zero: the token is short enough to guess; make one with: openssl rand -hex 32");
  access.max_connections = arguments.count("max-conns", 1).value_or(access.max_connections);
  access.min_version = arguments.count("min-version", 1).value_or(access.min_version);
  read_what_is_allowed(arguments, access);
  daemon::ServerOptions options = server_options(arguments);
  options.remote = std::move(access);
  daemon::serve(options, environment);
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

constexpr Command client_verb(std::string_view name, std::string_view usage, std::string_view summary,
                              std::span<const Option> options, Operands operands,
                              decltype(Command::run) run) {
  return {.name = name,
          .summary = summary,
          .syntax = {.usage = usage,
                     .options = options,
                     .operands = operands,
                     .conflicts = client_conflicts,
                     .lacking = lacking_token},
          .run = run};
}

constexpr Command daemon_verbs[]{
    {.name = "start",
     .summary = "start it in the background, unless it is running",
     .syntax = {.usage = "daemon start [OPTION...]", .options = start_options},
     .run = start_daemon},
    {.name = "stop",
     .summary = "stop it; runs get 5 seconds, and the rest go on at its next start",
     .syntax = {.usage = "daemon stop"},
     .run = stop_daemon},
    client_verb("status", "daemon [status] [OPTION...]", "show it, and its runs", query_options, {},
                daemon_status),
    {.name = "run",
     .summary = "queue a task, with the flags of zero exec, print its events, and exit with its status",
     .syntax = {.usage = "daemon run [OPTION...] [EXEC-FLAG...] [PROMPT...]",
                .options = daemon_run_options,
                .operands = any_operands,
                .conflicts = client_conflicts,
                .lacking = lacking_token,
                .borrowed = exec_options},
     .run = queue_run},
    client_verb("attach", "daemon attach ID [OPTION...]",
                "print a run's events from its start, and exit with its status", attach_options, {1, 1},
                attach_to_run),
    client_verb("cancel", "daemon cancel ID [OPTION...]", "end a run, or take it from the queue",
                query_options, {1, 1}, cancel_run),
    client_verb("fetch", "daemon fetch ID [OPTION...]", "print what a run's session changed, for git apply",
                fetch_options, {1, 1}, fetch_patch),
    {.name = "serve-remote",
     .summary = "run it in the foreground, and also serve other hosts over TLS",
     .syntax = {.usage = "daemon serve-remote --addr HOST:PORT --tls-cert FILE --tls-key FILE [OPTION...] "
                         "[-- EXEC-FLAG...]",
                .options = serve_remote_options,
                .operands = any_operands,
                .lacking = lacking_token},
     .run = serve_remote},
    {.name = "link",
     .summary = "send a repository to a server, and print the path of its checkout there",
     .syntax = {.usage = "daemon link --remote HOST:PORT --id NAME [OPTION...]\ndaemon link --show FILE",
                .options = link_options,
                .conflicts = link_conflicts,
                .lacking = lacking_token},
     .run = make_link},
};

}  // namespace

extern const Command daemon_command{
    .name = "daemon",
    .summary = "queue runs that outlive their client, here or on a server",
    .syntax =
        {.description =
             R"(Keeps a queue of runs on disk, and works on a few at a time. A run outlives its client, and is resumed
after a restart. Nothing else in zero needs the daemon.)",
         .examples = R"(zero daemon start
zero daemon run --detach --session tidy --auto low "fix the failing test"
zero daemon attach tidy -o text
zero daemon link --remote build:7400 --id shop --out shop.link
zero daemon run --link shop.link --session fix --auto low "fix the failing test"
zero daemon fetch --link shop.link fix | git apply)"},
    .verbs = daemon_verbs,
    .default_verb = "status",
};

}  // namespace zero::cmd
