#include "daemon/client.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/backoff.hpp"
#include "base/utf8.hpp"
#include "net/listener.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "os/coroutine.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/wait.hpp"

namespace zero::daemon {
namespace {

constexpr Duration time_to_dial = 15s;
/// systemd restarts a service after 10 seconds.
constexpr Duration time_to_come_back = 15s;
constexpr Duration time_to_start = 5s;
constexpr Duration time_to_stop = 30s;
constexpr Duration longest_silence = 4 * time_between_pings;
constexpr size_t max_daemon_log_size = 4 * MiB;

Channel dial_local(const Places& places) {
  os::Fd socket = net::connect_locally(places.socket());
  // The Go program's daemon listens only there.
  if (!socket) socket = net::connect_locally(places.runtime / places.socket().filename());
  if (!socket) throw NotRunning();
  return Channel(net::adopt_tcp(std::move(socket), "the daemon"));
}

Channel dial_remote(const RemoteServer& remote, std::string_view mode, os::Environment environment) {
  const std::optional<net::ListenAddress> address = net::ListenAddress::parse(remote.address);
  if (!address || !contains(remote.address, ":"))
    throw Error(Exit::usage, concat("--remote takes HOST:PORT, not '", remote.address, "'"));
  if (!remote.ca_file.empty()) {
    if (!contains(os::read_or_empty(remote.ca_file), "BEGIN CERTIFICATE"))
      throw Error(Exit::usage,
                  concat("--ca-cert: ", remote.ca_file, " is missing, or holds no certificate in PEM"));
    environment.set("SSL_CERT_FILE", remote.ca_file);
    environment.unset("SSL_CERT_DIR");
  }
  const net::CertificateStore trust(environment, "pass --ca-cert");
  const net::Url url{.scheme = "https", .host = address->host, .port = address->port};
  Channel server(net::start_tls(net::connect_tcp(url, time_to_dial),
                                remote.server_name.empty() ? url.host : remote.server_name, trust,
                                time_to_dial));
  server.send({{"token", remote.token}, {"version", protocol_version}, {"mode", mode}});
  const Json reply = server.read(time_to_dial).message();
  if (!json::flag(reply, "ok"))
    throw Error(Exit::setup, concat(remote.address, " refused: ", json::text(reply, "message")));
  return server;
}

/// Whether nothing listens there, as opposed to a connection that broke.
bool is_absence(const Error& error) {
  const auto* failed = dynamic_cast<const net::ConnectionFailed*>(&error);
  return failed ? failed->number != ECONNRESET && failed->number != EPIPE
                : dynamic_cast<const NotRunning*>(&error) != nullptr;
}

/// The last thing that the daemon said, if it has said anything since `offset`.
std::string last_words(const Path& log, size_t offset) {
  const std::string text = os::read_or_empty(log);
  const Strings lines = split(text.substr(std::min(offset, text.size())), "\n");
  return lines.empty() ? "" : replace_all(lines.back(), "zero: ", "");
}

}  // namespace

Channel DaemonClient::dial(std::string_view mode) const {
  if (!remote_) return dial_local(Places(environment_));
  std::optional<Channel> server;
  const os::Coroutine dialling([&] { server.emplace(dial_remote(*remote_, mode, environment_)); });
  if (!dialling.await_end(os::Deadline::after(time_to_dial)))
    throw Error(Exit::try_later,
                concat(remote_->address, " did not answer in ", format_duration(time_to_dial)));
  return std::move(server.value());
}

Channel DaemonClient::send(const Json& command) const {
  const std::string frames = Frame::control({{"type", "hello"}, {"version", protocol_version}}).encoded() +
                             Frame::control(command).encoded();
  Channel server = dial("session");
  server.write(frames);
  const Json reply = server.read(time_to_transfer).message();
  if (json::text(reply, "type") != "hello_ok") throw error_in(reply);
  return server;
}

Json DaemonClient::ask(const Json& command) const {
  Json reply = send(command).read(time_to_transfer).message();
  if (json::text(reply, "type") == "error") throw error_in(reply);
  return reply;
}

void DaemonClient::follow(Json command, const std::function<void(std::string_view)>& take) const {
  command["pings"] = true;
  std::optional<os::Deadline> give_up_at;
  bool was_reached = false;
  Json last;
  std::string held;  // lines that a new connection would send again
  const auto read_to_end = [&] {
    Channel server = send(command);
    for (held.clear();
         !is_one_of(json::text(last = server.read(longest_silence).message(), "type"), "end error");) {
      give_up_at.reset();
      if (json::text(last, "type") == "ack" && json::flag(command, "detach")) return;
      if (json::text(last, "type") != "data") continue;
      held += json::text(last, "line") + (json::flag(last, "more") ? "" : "\n");
      if (json::count(last, "cursor") > 0) command["cursor"] = last["cursor"];
      if (last.value("cursor", Json()) != 0) take(std::exchange(held, ""));
    }
  };
  for (Backoff backoff{2ms, 500ms};; os::sleep_for(backoff.next())) {
    try {
      read_to_end();
      break;
    } catch (const Error& error) {
      if (is_absence(error) ? !was_reached : error.exit() != Exit::try_later) throw;
      was_reached = true;
      if (!give_up_at) give_up_at = os::Deadline::after(time_to_come_back);
      if (give_up_at->passed())
        throw Error(Exit::try_later, concat("lost the daemon (", error.what(),
                                            "); see how the run ends with: zero daemon attach ",
                                            json::text(command, "session")));
    }
  }
  take(json::text(last, "type") == "ack" ? json::dump(last["run"]) + '\n' : held);
  if (json::text(last, "type") == "error") throw error_in(last);
}

void DaemonClient::fetch(const std::string& run, const std::function<void(std::string_view)>& take) const {
  Channel server = send({{"type", "fetch"}, {"session", run}});
  Frame frame;
  while ((frame = server.read(11min)).kind == Frame::Kind::data) take(frame.body);
  if (json::text(frame.message(), "type") != "end") throw error_in(frame.message());
}

Json start_in_background(const Strings& words, const os::Environment& environment) {
  const Places places(environment);
  const os::Fd log = os::open_private_file(places.log(), O_WRONLY | O_APPEND);
  if (static_cast<size_t>(os::status_of(log).st_size) > max_daemon_log_size)
    std::ignore = ftruncate(log.get(), 0);
  const auto log_start = static_cast<size_t>(os::status_of(log).st_size);
  os::Program program{{std::filesystem::canonical(os::own_program()), "daemon"}, environment};
  program.arguments.insert(program.arguments.end(), words.begin(), words.end());
  program.leaves_daemons = true;
  program.before_exec = [] {
    const pid_t child = fork();
    if (child < 0) throw SystemError("cannot start the daemon");
    if (child > 0) _exit(0);
    setsid();
  };
  os::Process launcher(program, {.out = log.get(), .err = log.get()});
  os::wait_readable(launcher.take_ended_fd().get(), os::Deadline::after(time_to_start));
  const os::Deadline deadline = os::Deadline::after(time_to_start);
  for (Backoff backoff{1ms, 50ms};; os::sleep_for(backoff.next())) {
    try {
      return DaemonClient(std::nullopt, environment).ask({{"type", "status"}})["status"];
    } catch (const NotRunning&) {
      const std::string said = last_words(places.log(), log_start);
      if (deadline.passed() || (!said.empty() && !places.is_served()))
        throw Error(Exit::setup, concat("the daemon did not start: ",
                                        said.empty() ? "see " + places.log().native() : said));
    }
  }
}

bool stop_daemon(const os::Environment& environment) {
  try {
    DaemonClient(std::nullopt, environment).ask({{"type", "shutdown"}});
  } catch (const NotRunning&) {
    return false;
  }
  const Places places(environment);
  const os::Deadline deadline = os::Deadline::after(time_to_stop);
  for (Backoff backoff{1ms, 50ms}; places.is_served(); os::sleep_for(backoff.next())) {
    if (deadline.passed())
      throw Error(concat("the daemon has not ended after ", format_duration(time_to_stop)));
  }
  return true;
}

}  // namespace zero::daemon
