#include "support/gateway_server.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "os/file.hpp"

namespace zero::test {

GatewayServer::GatewayServer()
    : http_([this](const HttpRequest& request, HttpConnection& connection) { handle(request, connection); }) {
}

GatewayServer::~GatewayServer() {
  accept_only("");
}

void GatewayServer::accept_only(std::string_view secret) {
  const std::lock_guard lock(mutex_);
  secret_ = secret;
  changed_.notify_all();
}

void GatewayServer::intercept(Interceptor interceptor) {
  const std::lock_guard lock(mutex_);
  interceptor_ = std::move(interceptor);
}

void GatewayServer::serve(std::string task) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(task));
  changed_.notify_all();
}

void GatewayServer::serve(const std::string& id, const std::string& text, const std::string& tier,
                          const std::string& channel) {
  serve(json::dump({{"id", id}, {"task", text}, {"access_tier", tier}, {"channel_id", channel}}));
}

void GatewayServer::drop_poll() {
  const std::lock_guard lock(mutex_);
  ++latest_poll_;
  changed_.notify_all();
}

std::vector<HttpRequest> GatewayServer::requests(std::string_view part) const {
  std::vector<HttpRequest> all = http_.requests();
  std::erase_if(all, [&](const HttpRequest& request) { return !contains(request.target, part); });
  return all;
}

HttpRequest GatewayServer::await(std::string_view part, size_t count) const {
  for (size_t seen = requests().size(); requests(part).size() < count;) http_.await_requests(++seen);
  return requests(part)[count - 1];
}

Json GatewayServer::await_result(const std::string& id, size_t count) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, 2min, [&] { return results_.contains(id) && results_[id].size() >= count; }))
    throw Error("no result came for " + id);
  return json::parse(results_[id][count - 1]);
}

std::map<std::string, Strings> GatewayServer::results() const {
  const std::lock_guard lock(mutex_);
  return results_;
}

bool GatewayServer::is_authorised(const HttpRequest& request) const {
  return request.header("authorization") == "Bearer " + secret_;
}

void GatewayServer::handle(const HttpRequest& request, HttpConnection& connection) {
  std::unique_lock lock(mutex_);
  if (interceptor_ && interceptor_(request, connection)) return;
  const bool polls = request.target.starts_with("/relay/v1/tasks?");
  const size_t poll = polls ? ++latest_poll_ : 0;
  changed_.notify_all();
  if (polls)
    changed_.wait(lock, [&] { return !queue_.empty() || poll != latest_poll_ || !is_authorised(request); });
  // A careless server echoes what it refuses.
  if (!is_authorised(request))
    return connection.respond(401, json::dump({{"error", "unheard of: " + request.header("authorization")}}));
  if (polls) {
    Json tasks = Json::array();
    for (; poll == latest_poll_ && !queue_.empty(); queue_.pop_front()) {
      tasks.push_back(json::parse(queue_.front()));
      if (tasks.back().is_object()) tasks.back().emplace("lease_id", concat("lease-", ++leases_));
    }
    return connection.respond(200, json::dump({{"tasks", tasks}}));
  }
  if (request.target == "/relay/v1/results")
    results_[json::text(request.json(), "id")].push_back(request.body);
  connection.respond(request.target.starts_with("/relay/v1/") ? 200 : 404);
}

Outpost::Outpost(std::vector<Step> script) : Stage(std::move(script)) {
  write(token_file, concat("REMOTE_TASK_TOKEN=", gateway.token(), "\n"));
  write(root / "log/bridge", "");
  std::filesystem::create_directories(spool / "state");
  environment.set("REMOTE_AUTH_RECHECK_INTERVAL", "0.1");
}

Background& Outpost::start(Strings flags) {
  bridge_.reset();
  gateway.drop_poll();
  flags.insert(flags.begin(), {"sh", "-c", R"(exec zero gateway run "$@" 2>>"$0")", root / "log/bridge"});
  bridge_ = std::make_unique<Background>(command(flags));
  return *bridge_;
}

int Outpost::stop(int signal) {
  bridge_->signal(signal);
  return bridge_->await_end().status;
}

void Outpost::await_log(std::string_view part, size_t count) const {
  try {
    await_change(root / "log", [&] { return occurrences(log(), part) >= count; });
  } catch (const Error&) {
    throw Error(concat("the bridge never logged '", part, "'\n", log()));
  }
}

void Outpost::await_status(int status) const {
  await_change(spool / "state", [&] { return zero({"gateway", "status"}).status == status; });
}

std::string Outpost::all_stored() const {
  std::string all;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(spool.parent_path())) {
    all += concat(entry.path(), "\n");
    // A bridge that is running may remove a file that was just listed.
    if (entry.is_regular_file()) all += os::read_small_file(entry.path(), 64 * MiB).value_or("");
  }
  return all;
}

size_t occurrences(std::string_view text, std::string_view part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

}  // namespace zero::test
