// The verbs that start and stop a server.
#include <nlohmann/json.hpp>

#include "credential/daemon_token.hpp"
#include "daemon/server.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"
#include "verbs.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd::daemon_verbs {
namespace {

constexpr size_t shortest_token = 16;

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

}  // namespace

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

}  // namespace zero::cmd::daemon_verbs
