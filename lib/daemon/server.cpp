#include "daemon/server.hpp"

#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "credential/variables.hpp"
#include "daemon/links.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"

namespace zero::daemon {
namespace {

constexpr size_t most_local_connections = 1000;
constexpr Duration time_to_drain = 5s;
constexpr Duration time_to_say_goodbye = 1s;
/// When all places are taken, a client that has been silent for this long makes room for a new one.
constexpr Duration time_before_eviction = 1s;

void log_line(const std::string& message) {
  os::print_note("zero: " + message);
}

struct Connection {
  os::Deadline evictable = os::Deadline::after(time_before_eviction);
  bool has_command = false;
  std::optional<os::Coroutine> handler;
};

/// Takes the connections of one socket. All of them end with this object, whatever state they are in.
class Door {
 public:
  using Handler = std::function<void(os::Fd socket, bool& has_command)>;

  Door(net::Listener listener, size_t capacity, Handler handler)
      : listener_(std::move(listener)), capacity_(capacity), handler_(std::move(handler)) {}

  const std::string& name() const { return listener_.name(); }
  bool is_answering() const {
    return std::ranges::any_of(
        connections_, [](const Connection& one) { return one.has_command && !one.handler->has_ended(); });
  }

 private:
  void accept_all() {
    while (true) {
      const auto socket = std::make_shared<os::Fd>(listener_.accept());
      if (!make_room()) continue;
      Connection& connection = connections_.emplace_back();
      connection.handler.emplace(
          [this, socket, &connection] { handler_(std::move(*socket), connection.has_command); });
    }
  }

  bool make_room() {
    connections_.remove_if([](const Connection& one) { return one.handler->has_ended(); });
    if (connections_.size() < capacity_) return true;
    const auto idle = std::ranges::find(connections_, false, &Connection::has_command);
    if (idle == connections_.end() || !idle->evictable.passed()) return false;
    connections_.erase(idle);
    return true;
  }

  net::Listener listener_;
  size_t capacity_;
  Handler handler_;
  std::list<Connection> connections_;
  os::Coroutine acceptor_{[this] { accept_all(); }};
};

/// The files by which the Go program's clients and scripts find a daemon. They go with this object.
class Signposts {
 public:
  Signposts(const Places& places, const Json& identity) : places_(places) {
    if (places.runtime == places.directory) return;
    try {
      os::write_private_file(places.runtime / "daemon.status", json::pretty(identity) + '\n');
      os::write_private_file(places.runtime / "daemon.lock", concat(getpid(), "\n"));
      for (const Path& file : {places.socket(), places.log()}) {
        unlink((places.runtime / file.filename()).c_str());
        std::ignore = symlink(file.c_str(), (places.runtime / file.filename()).c_str());
      }
    } catch (const Error& error) {
      log_line(concat("the Go program's clients won't find this daemon: ", error.what()));
    }
  }
  ~Signposts() {
    unlink(places_.socket().c_str());
    if (places_.runtime == places_.directory) return;
    for (const char* name : {"daemon.sock", "daemon.status", "daemon.lock"})
      unlink((places_.runtime / name).c_str());
  }

 private:
  const Places& places_;
};

class Server {
 public:
  Server(const ServerOptions& options, const Places& places, const os::Environment& environment)
      : environment_(environment),
        identity_(options.remote ? net::read_identity(options.remote->certificate, options.remote->key)
                                 : nullptr),
        pool_(places, options.workers, options.exec, environment, log_line),
        service_(places, pool_, environment, options.read_arguments) {
    if (const std::optional<RemoteAccess>& remote = options.remote) {
      remote_.emplace(net::Listener(remote->address), remote->max_connections,
                      std::bind_front(&Server::attend, this, &*remote));
      service_.remote_address = remote_->name();
    }
    local_.emplace(net::Listener(places.socket()), most_local_connections,
                   std::bind_front(&Server::attend, this, nullptr));
    signposts_.emplace(places, service_.identity());
    log_line(concat("listening on ", local_->name(), remote_ ? " and " + remote_->name() : ""));
  }

  void serve_until_stopped() {
    os::wait_until([this] { return service_.is_asked_to_stop(); });
    pool_.drain(os::Deadline::after(time_to_drain));
    service_.dismiss_followers();
    os::wait_until([this] { return !local_->is_answering() && !(remote_ && remote_->is_answering()); },
                   os::Deadline::after(time_to_say_goodbye));
  }

 private:
  void attend(const RemoteAccess* remote, os::Fd socket, bool& has_command) {
    const int descriptor = socket.get();
    std::unique_ptr<net::Stream> stream = net::adopt_tcp(std::move(socket), "the client");
    Channel channel(remote ? net::serve_tls(std::move(stream), *identity_) : std::move(stream));
    std::optional<RemoteAccess::Mode> mode = RemoteAccess::Mode::session;
    Json command;
    bool is_known = !remote;
    try {
      {
        // One deadline covers all up to the command, however slowly the client trickles its bytes.
        const os::Coroutine greeting([&] {
          if (remote) mode = remote->admit(channel);
          is_known = mode.has_value();
          if (mode == RemoteAccess::Mode::session) command = read_command(channel);
        });
        if (!greeting.await_end(os::Deadline::after(time_to_greet)) || !mode) return;
      }
      has_command = true;
      if (mode == RemoteAccess::Mode::session) return service_.answer(command, {channel, descriptor, remote});
      receive_link(channel, remote->links, credential::without_keys(environment_, {}),
                   std::bind_front(&Server::is_in_use, this));
    } catch (const Error& error) {
      // If it is the connection that has failed, so does this, and the handler ends all the same.
      if (is_known) channel.send(error_message(error));
    }
  }

  static Json read_command(Channel& client) {
    const Json hello = client.read(time_to_greet).message();
    const int64_t version = json::count(hello, "version");
    if (json::text(hello, "type") != "hello") throw Error(Exit::usage, "expected hello");
    if (version < 1) throw Error(Exit::usage, "unsupported protocol version");
    client.send({{"type", "hello_ok"}, {"version", std::min(version, protocol_version)}});
    return client.read(time_to_greet).message();
  }

  bool is_in_use(const Path& checkout) const {
    return std::ranges::any_of(pool_.queue().runs(), [&](const std::shared_ptr<Run>& run) {
      return !run->exit && is_within(run->directory, checkout);
    });
  }

  const os::Environment& environment_;
  std::shared_ptr<net::ServerIdentity> identity_;
  Pool pool_;
  Service service_;
  std::optional<Door> remote_;
  std::optional<Door> local_;
  std::optional<Signposts> signposts_;
};

}  // namespace

void serve(const ServerOptions& options, os::Environment environment) {
  const Places places(environment);
  // A helper of a daemon that was just killed may hold the lock for a moment.
  const std::optional<os::Lock> lock = os::Lock::try_take(places.lock(), os::Deadline::after(200ms));
  if (!lock) throw Error(Exit::try_later, "a daemon is running already; see zero daemon status");
  // A run masks the token, and keeps it from its commands, only if it knows it.
  if (options.remote) environment.set(credential::daemon_token_variable, options.remote->token);
  os::raise_open_file_limit();
  try {
    Server(options, places, environment).serve_until_stopped();
  } catch (const Stop& stop) {
    if (stop.exit() != exit_for_signal(SIGTERM)) throw;  // that is how a service is told to stop
  }
}

}  // namespace zero::daemon
