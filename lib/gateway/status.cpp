#include "gateway/status.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "config/directories.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/wait.hpp"

namespace zero::gateway {
namespace {

constexpr int64_t status_version = 1;
constexpr const char* status_name = "state/gateway-status.json";
constexpr const char* lock_name = "state/bridge.lock";
constexpr const char* dismissal_name = "state/stop.fifo";
constexpr Duration refresh_interval = 30s;
constexpr Duration stale_after = 3min;

using Seconds = std::chrono::duration<double>;

double to_seconds(os::Time time) {
  return Seconds(time.time_since_epoch()).count();
}

std::optional<os::Time> from_seconds(const Json& seconds) {
  constexpr double far_future = 7e9;
  if (!seconds.is_number() || seconds < 0 || seconds > far_future) return std::nullopt;
  return os::Time(std::chrono::duration_cast<os::Time::duration>(Seconds(seconds.get<double>())));
}

os::Lock take_bridge_lock(const Path& directory) {
  // The forks of a bridge that was just killed may hold it for a moment.
  std::optional<os::Lock> lock = os::Lock::try_take(directory / lock_name, os::Deadline::after(300ms));
  if (!lock)
    throw Error(Exit::try_later, concat("another bridge is running, and holds ", directory / lock_name));
  return std::move(*lock);
}

BridgeStatus read_status_file(const Path& directory) {
  const Json stored = json::parse_or_null(os::read_small_file(directory / status_name, MiB).value_or(""));
  refuse_if_newer((directory / status_name).native(), json::count(stored, "schema_version"), status_version);
  return {.pid = json::count(stored, "pid"),
          .connected = json::flag(stored, "connected"),
          .gateway = json::text(stored, "gateway"),
          .token_source = json::text(stored, "token_source"),
          .error = json::text(stored, "error"),
          .written = from_seconds(json::member(stored, "ts")).value_or(os::Time()),
          .last_ok = from_seconds(json::member(stored, "last_ok_ts"))};
}

}  // namespace

Path directory_of(const os::Environment& environment) {
  const Path data = config::Directories(environment).data;
  if (data.empty()) throw Error(Exit::setup, "there is no directory for the gateway's tasks; set HOME");
  return data / "gateway";
}

BridgeLock::BridgeLock(Path directory)
    : directory_(std::move(directory)), lock_(take_bridge_lock(directory_)) {
  publish({});
  const Path fifo = directory_ / dismissal_name;
  unlink(fifo.c_str());
  if (mkfifo(fifo.c_str(), S_IRUSR | S_IWUSR) == 0)
    dismissal_ = os::Fd(open(fifo.c_str(), O_RDWR | O_CLOEXEC));
  if (!dismissal_) throw SystemError(concat("cannot create ", fifo));
}

bool BridgeLock::is_outdated(const BridgeStatus& status) const {
  const auto news = [](const BridgeStatus& one) {
    return std::tie(one.connected, one.error, one.gateway, one.token_source, one.backoff);
  };
  return news(status) != news(published_) || refresh_.passed();
}

void BridgeLock::publish(const BridgeStatus& status) {
  if (!is_outdated(status)) return;
  published_ = status;
  refresh_ = os::Deadline::after(refresh_interval);
  const Json stored{{"schema_version", status_version},
                    {"pid", getpid()},
                    {"connected", status.connected},
                    {"gateway", status.gateway},
                    {"token_source", status.token_source},
                    {"error", status.error.empty() ? Json() : Json(status.error)},
                    {"ts", to_seconds(os::now())},
                    {"last_ok_ts", status.last_ok ? Json(to_seconds(*status.last_ok)) : Json()},
                    {"backoff_s", status.backoff / 1s}};
  os::write_private_file(directory_ / status_name, json::dump(stored) + '\n');
}

ObservedStatus read_status(const Path& directory) {
  using enum ObservedStatus::State;
  const bool running = os::Lock::is_held(directory / lock_name);
  BridgeStatus status = read_status_file(directory);
  if (running && status.connected && status.written + stale_after < os::now()) {
    status.connected = false;
    status.error = "it has written no status since " + os::rfc3339(status.written);
  }
  return {!running ? down : status.connected ? connected : disconnected, status};
}

std::string ObservedStatus::describe() const {
  const std::string reason = status.error.empty() ? "" : ": " + status.error;
  if (state == State::down) return concat("not running", reason.empty() ? "" : "; it ended with", reason);
  return concat(state == State::connected ? "connected" : "running, but not connected",
                status.gateway.empty() ? "" : " to ", status.gateway, reason);
}

void dismiss(const Path& directory) {
  constexpr Duration timeout = 20s;
  const os::Fd fifo(
      open((directory / dismissal_name).c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  if (fifo && S_ISFIFO(os::status_of(fifo).st_mode)) os::write_all(fifo.get(), "\n", "to the bridge");
  for (const auto deadline = os::Deadline::after(timeout); os::Lock::is_held(directory / lock_name);
       os::sleep_for(20ms)) {
    if (deadline.passed())
      throw Error(Exit::try_later, "the running bridge did not stop in " + format_duration(timeout));
  }
}

}  // namespace zero::gateway
