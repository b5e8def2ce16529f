#include "daemon/service.hpp"

#include <poll.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "base/version.hpp"
#include "daemon/replay.hpp"
#include "os/process.hpp"
#include "os/random.hpp"
#include "os/wait.hpp"
#include "workspace/resolve.hpp"

namespace zero::daemon {
namespace {

/// As JSON, a byte may take six.
constexpr size_t max_piece_of_line = 128 * KiB;
constexpr size_t max_reason_in_status = 200;
constexpr Duration time_for_patch = 10min;

Json state_of(const Run& run) {
  Json state{{"id", run.name}, {"state", run.state()}, {"sessionId", run.session}, {"lines", run.events}};
  if (run.exit) state["exitCode"] = static_cast<int>(*run.exit);
  if (!run.reason.empty()) state["reason"] = utf8::head(run.reason, max_reason_in_status);
  return state;
}

Json ack_for(const Run& run) {
  return {{"type", "ack"}, {"session", run.name}, {"run", state_of(run)}};
}

/// The last frame has the cursor, so a client that loses its connection knows what it has had in whole.
std::string frames_for(const Strings& lines, size_t cursor) {
  std::string frames;
  for (const std::string& line : lines) {
    for (std::string_view rest = line; !rest.empty();) {
      Json message{{"type", "data"}, {"line", utf8::head(rest, max_piece_of_line)}};
      rest.remove_prefix(json::text(message, "line").size());
      if (!rest.empty()) message["more"] = true;
      message["cursor"] = rest.empty() && &line == &lines.back() ? cursor : 0;
      frames += Frame::control(message).encoded();
    }
  }
  return frames;
}

/// The Go program's client takes `end` for success, so a failure is an `error`.
Json ending(Exit exit, const std::string& reason) {
  return exit == Exit::done ? Json{{"type", "end"}, {"exitCode", 0}} : error_message(Error(exit, reason));
}

}  // namespace

void Service::answer(const Json& command, const Client& client) {
  const std::string& type = json::text(command, "type");
  if (type == "status")
    return client.channel.send({{"type", "status_result"}, {"status", status_for(client)}});
  if (type == "shutdown") {
    if (client.remote) throw Error(Exit::blocked, "only a user of the daemon's own host may stop it");
    is_asked_to_stop_ = true;
    return client.channel.send({{"type", "ack"}});
  }
  if (!is_one_of(type, "run attach cancel fetch"))
    throw Error(Exit::usage,
                concat("there is no command '", utf8::one_line(type, max_reason_in_status), "'"));
  const std::shared_ptr<Run> run = type == "run" ? submit(command, client) : run_named(command, client);
  if (type == "fetch") return send_patch(*run, client.channel);
  if (type == "cancel") pool_.cancel(*run);
  client.channel.send(ack_for(*run));
  if (type != "cancel" && !json::flag(command, "detach")) follow(*run, command, client);
}

std::shared_ptr<Run> Service::submit(const Json& command, const Client& client) {
  Run run{.name = json::text(command, "session"),
          .request = json::text(command, "request"),
          .directory = json::text(command, "cwd"),
          .prompt = json::text(command, "prompt"),
          .input = json::text(command, "input")};
  if (run.name.empty()) run.name = os::random_hex(12);
  if (!is_name(run.name) || (!run.request.empty() && !is_name(run.request)))
    throw Error(Exit::usage, concat("--session takes ", any_name));
  if (std::shared_ptr<Run> known = pool_.queue().find(run.name)) {
    if (!run.request.empty() && known->request == run.request) return known;
    throw Error(Exit::usage,
                concat("there is a run '", run.name, "' already; see it with zero daemon attach"));
  }
  // To leave out a word that is no text could leave out a rule.
  const Strings words = json::texts(command, "args");
  const Json& given = json::member(command, "args");
  if (!given.is_null() && Json(words) != given) throw Error(Exit::usage, "args must be a list of strings");
  if (contains(concat(join(words, ""), run.directory, run.prompt), std::string_view("\0", 1)))
    throw Error(Exit::usage, "a flag, the directory or the prompt has a NUL byte");
  read_arguments_(words, run);
  if (client.remote) client.remote->confine(run);
  run.directory = workspace::existing_directory(run.directory.empty() ? "." : run.directory);
  return pool_.submit(std::move(run));
}

std::shared_ptr<Run> Service::run_named(const Json& command, const Client& client) const {
  const std::string& name = json::text(command, "session");
  std::shared_ptr<Run> run = pool_.queue().find(name);
  if (!run || (client.remote && !run->is_remote))
    throw Error(Exit::usage, concat("there is no run '", utf8::one_line(name, max_reason_in_status),
                                    "'; see zero daemon status"));
  return run;
}

void Service::follow(const Run& run, const Json& command, const Client& client) const {
  Replay replay(run, pool_.sessions().directory_of(run.session), json::count(command, "cursor"));
  const auto send = [&](const Strings& lines, size_t cursor) {
    client.channel.write(frames_for(lines, cursor));
  };
  // A local client may close its sending half, and still read.
  pollfd hang_up{client.socket, client.remote ? short{POLLRDHUP} : short{0}, 0};
  for (int64_t seen = run.events; !replay.advance(send); seen = run.events) {
    if (is_closing_ && !run.exit)
      return client.channel.send(
          ending(Exit::try_later, concat("the daemon was stopped; once it is started, run ", run.name,
                                         " goes on, and zero daemon attach follows it")));
    const auto has_news = [&] { return run.events != seen || run.exit || is_closing_; };
    while (!os::wait_for({&hang_up, 1}, os::Deadline::after(time_between_pings), has_news)) {
      if (json::flag(command, "pings")) client.channel.send({{"type", "ping"}});
    }
    if (hang_up.revents != 0) return;
  }
  client.channel.send(ending(run.exit.value(), run.reason));
}

/// It is made from the session's own record of the run, so git never runs in what the agent wrote.
void Service::send_patch(const Run& run, Channel& client) const {
  if (!run.exit)
    throw Error(Exit::try_later, concat("run ", run.name, " has not ended; wait with zero daemon attach"));
  if (!run.has_started) throw Error(concat("run ", run.name, " never started, so it changed nothing"));
  std::string notes;
  const std::optional<int> status =
      os::run({{os::own_program(), "sessions", "diff", run.session}, environment_},
              {.on_output = std::bind_front(&Channel::send_bytes, &client),
               .on_error =
                   [&](std::string_view text) {
                     notes += utf8::head(text, 8 * KiB - std::min(notes.size(), 8 * KiB));
                   },
               .deadline = os::Deadline::after(time_for_patch)});
  notes = replace_all(trim(replace_all("\n" + notes, "\nzero: ", "\n")), "\n", "; ");
  client.send(ending(status ? static_cast<Exit>(*status) : Exit::failure,
                     status ? notes : "the patch took too long"));
}

Json Service::identity() const {
  Json object{{"pid", getpid()},
              {"version", protocol_version},
              {"zeroVersion", version()},
              {"socket", places_.socket()},
              {"startedAt", os::format_time(started_, "%FT%TZ")}};
  if (!remote_address.empty()) object["remote"] = remote_address;
  return object;
}

Json Service::status_for(const Client& client) const {
  Json status = identity();
  status.update({{"poolSize", pool_.size()}, {"workers", Json::array()}, {"sessions", Json::array()}});
  int64_t waiting = 0;
  for (const std::shared_ptr<Run>& run : pool_.queue().runs()) {
    waiting += run->state() == "queued";
    if (client.remote && !run->is_remote) continue;
    status["sessions"].push_back(state_of(*run));
    if (!run->is_running) continue;
    status["workers"].push_back({{"id", status["workers"].size()},
                                 {"pid", run->pid},
                                 {"state", "busy"},
                                 {"restarts", std::max<int64_t>(0, run->restarts)},
                                 {"session", run->name}});
  }
  status["queueDepth"] = waiting;
  return status;
}

}  // namespace zero::daemon
