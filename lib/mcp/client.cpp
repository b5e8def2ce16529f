#include "mcp/client.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "mcp/endpoint.hpp"
#include "mcp/mirror.hpp"
#include "os/coroutine.hpp"

namespace zero::mcp {
namespace {

/// A server that expects a handshake may ignore what comes before it. This counts from when it reads the
/// probe.
constexpr Duration time_for_probe = 400ms;
constexpr Duration time_between_looks_at_pipe = 20ms;
constexpr Duration time_to_show_life = 2s;
constexpr Duration time_to_cancel = 1s;
constexpr int longest_in_timeouts = 12;
constexpr int max_input_rounds = 8;
constexpr size_t max_pages = 1000;
constexpr size_t max_listed = 100'000;

bool lists_stateless(const Json& object, std::string_view key) {
  const Json& revisions = json::items(object, key);
  return std::find(revisions.begin(), revisions.end(), stateless_revision) != revisions.end();
}

Json capabilities_for(const Server& server) {
  return server.accepts_defaults ? Json{{"elicitation", {{"form", Json::object()}}}} : Json::object();
}

/// Nobody is there to fill in a form. It is declined, unless the user lets its defaults stand for an answer.
Json fill_form(const Server& server, const Json& params) {
  const Json& schema = json::member(params, "requestedSchema");
  Json content = Json::object();
  for (const auto& [name, field] : json::member(schema, "properties").items()) {
    if (field.contains("default")) content[name] = field["default"];
  }
  const auto is_filled = [&](const Json& name) { return name.is_string() && content.contains(name); };
  const Json& required = json::items(schema, "required");
  if (!server.accepts_defaults || !schema.is_object() ||
      !std::all_of(required.begin(), required.end(), is_filled))
    return {{"action", "decline"}};
  return {{"action", "accept"}, {"content", content}};
}

Json answer_server(const Server& server, const Json& request) {
  const std::string& method = json::text(request, "method");
  if (method == "ping") return Json::object();
  if (method == "elicitation/create") return fill_form(server, json::member(request, "params"));
  throw RpcError(Code::unknown_method, concat("zero does not offer ", quotation(method)));
}

}  // namespace

/// How long a server has, and which setting says so.
struct Client::Timeout {
  Duration limit;
  std::string_view setting;
  os::Deadline deadline = os::Deadline::after(limit);
  /// Until then, the limit doesn't run while the request lies unread.
  std::optional<os::Deadline> time_to_start;

  ReplyTimeout silence(const ReplyTimeout& details) const {
    return {Exit::try_later,
            concat("it did not answer within ", format_duration(limit), " (", setting, ")", details.what())};
  }
};

Client::Client(Server server, ClientContext host)
    : server_(std::move(server)),
      host_(std::move(host)),
      kind_(server_.transport),
      greeting_(std::make_unique<Json>()) {
  if (kind_ != TransportKind::stdio) endpoint_ = std::make_unique<Endpoint>(server_, host_);
}

Client::~Client() = default;

void Client::connect() {
  const Timeout timeout{server_.startup_timeout, "startupTimeout"};
  try {
    negotiate(timeout);
    is_connected_ = true;
  } catch (const RpcError& error) {
    transport_.reset();
    throw Error(Exit::setup, concat("it refused to start a session: ", error.what()));
  } catch (const Error&) {
    transport_.reset();
    throw;
  }
}

void Client::close() {
  try {
    if (transport_ && !is_suspect_) transport_->close();
  } catch (const Error&) {
    // The work is done, so a failure to close a dead server doesn't matter.
  }
  transport_.reset();
  is_connected_ = false;
}

void Client::open(TransportKind kind) {
  is_connected_ = is_suspect_ = false;
  transport_.reset();
  kind_ = kind;
  transport_ = kind == TransportKind::stdio  ? stdio_transport(server_, host_)
               : kind == TransportKind::http ? http_transport(*endpoint_)
                                             : sse_transport(*endpoint_);
  transport_->on_request = [this](const Json& request) { return answer_server(server_, request); };
}

void Client::negotiate(const Timeout& timeout) {
  const bool has_shaken_hands = is_handshake_revision(revision_);
  open(kind_);
  if (kind_ == TransportKind::sse || has_shaken_hands) return shake_hands(timeout);
  const bool local = kind_ == TransportKind::stdio;
  const Timeout for_probe{.limit = std::min(time_for_probe, timeout.limit / 4),
                          .time_to_start = os::Deadline::after(timeout.limit / 2)};
  if (discover(local ? for_probe : timeout)) return;
  if (transport_->is_lost()) open(kind_);  // some exit on a request that they don't know
  try {
    shake_hands(timeout);
  } catch (const RpcError&) {
    // It may be stateless after all, and only slow to start.
    if (!local || !discover(timeout)) throw;
  } catch (const HttpFailure& failure) {
    if (failure.status != 400 && failure.status != 404 && failure.status != 405) throw;
    open(TransportKind::sse);
    shake_hands(timeout);
  } catch (const Error&) {
    if (!local || !transport_->is_lost() || !is_suspect_) throw;
    open(kind_);  // it was slow to start, and then exited on the probe
    shake_hands(timeout);
  }
  is_suspect_ = false;
}

/// Whether the server speaks the stateless revision.
bool Client::discover(const Timeout& timeout) {
  revision_ = stateless_revision;
  for (bool again = false;; again = true) {
    try {
      *greeting_ = ask("server/discover", Json::object(), {}, timeout);
      is_suspect_ = false;
      return lists_stateless(*greeting_, "supportedVersions");
    } catch (const RpcError& error) {
      if (error.is_stateless() && error.code != Code::unsupported_revision) throw;
      if (again || !lists_stateless(json::parse_or_null(error.data), "supported")) return false;
    } catch (const HttpFailure& failure) {
      if (failure.status == 401 || failure.status == 403 || failure.status == 429 || failure.status > 501)
        throw;
      return false;
    } catch (const Error&) {
      if (kind_ != TransportKind::stdio) throw;
      return false;
    }
  }
}

void Client::shake_hands(const Timeout& timeout) {
  revision_.clear();
  *greeting_ = ask("initialize",
                   {{"protocolVersion", handshake_revisions.front()},
                    {"capabilities", capabilities_for(server_)},
                    {"clientInfo", own_identity()}},
                   {}, timeout);
  const std::string& revision = json::text(*greeting_, "protocolVersion");
  if (!is_handshake_revision(revision))
    throw Error(Exit::setup,
                concat("it speaks the revision '", quotation(revision), "', which this zero does not"));
  revision_ = revision;
  try {
    transport_->begin_session(revision, timeout.deadline);
  } catch (const ReplyTimeout& details) {
    throw timeout.silence(details);
  }
}

void Client::ensure_connected() {
  if (is_connected_ && is_suspect_ && kind_ == TransportKind::stdio) {
    try {
      ask(is_stateless() ? "server/discover" : "ping", Json::object(), {},
          {std::min(time_to_show_life, server_.tool_timeout)});
    } catch (const RpcError&) {
      // Any answer shows that it lives.
    } catch (const Error&) {
      is_connected_ = false;
    }
  }
  is_suspect_ = false;
  if (!is_connected_ || transport_->is_lost()) connect();
}

Json Client::ask(const std::string& method, Json params, net::Headers headers, const Timeout& timeout) {
  const int64_t id = ++last_id_;
  if (method == "tools/call") params["_meta"]["progressToken"] = id;
  if (is_stateless()) {
    params["_meta"][revision_key] = revision_;
    params["_meta"][capabilities_key] = capabilities_for(server_);
    params["_meta"][client_key] = own_identity();
  }
  Json request = notification(method, std::move(params));
  request["id"] = id;
  if (mirrors()) std::ranges::copy(standard_headers(request), std::back_inserter(headers));

  const os::Deadline latest = os::Deadline::after(longest_in_timeouts * timeout.limit);
  const auto deadline = std::make_shared<os::Deadline>(timeout.deadline);
  transport_->on_progress = [this, deadline, latest, limit = timeout.limit](const Json& progress) {
    *deadline = os::Deadline::after(limit).or_sooner(latest);
    if (on_progress) on_progress(progress);
  };
  const os::Coroutine patience([&] {
    while (timeout.time_to_start && !timeout.time_to_start->passed()) {
      os::sleep_for(time_between_looks_at_pipe);
      if (!transport_->has_unread_input()) return;
      *deadline = os::Deadline::after(timeout.limit);
    }
  });
  try {
    return result_of(transport_->ask(request, headers, *deadline));
  } catch (const ReplyTimeout& details) {
    is_suspect_ = true;
    cancel(id);
    throw timeout.silence(details);
  } catch (const Stop&) {
    cancel(id);
    throw;
  }
}

void Client::cancel(int64_t id) {
  if (!is_connected_ || mirrors()) return;  // there, closing the stream has said it
  try {
    transport_->tell(notification("notifications/cancelled", {{"requestId", id}}),
                     os::Deadline::after(time_to_cancel));
  } catch (const Error&) {
    // The failure to report is the one that led here.
  }
}

Json Client::ask_in_session(const std::string& method, const Json& params, const net::Headers& headers,
                            const Timeout& timeout) {
  try {
    return ask(method, params, headers, timeout);
  } catch (const SessionGone&) {
    connect();
    return ask(method, params, headers, timeout);
  }
}

Json Client::request(const std::string& method, Json params, const net::Headers& headers) {
  ensure_connected();
  for (int round = 0; round < max_input_rounds; ++round) {
    Json result = ask_in_session(method, params, headers, {server_.tool_timeout, "toolTimeout"});
    if (json::text(result, "resultType") != "input_required") return result;
    params.erase("inputResponses");
    params.erase("requestState");
    for (const auto& [key, wanted] : json::member(result, "inputRequests").items())
      params["inputResponses"][key] = answer_server(server_, wanted);
    if (result.contains("requestState")) params["requestState"] = result["requestState"];
  }
  throw Error("it keeps asking for input, which nobody is here to give");
}

bool Client::offers(std::string_view capability) const {
  return json::member(*greeting_, "capabilities").contains(capability);
}

Json Client::list(const std::string& method, const std::string& key) {
  ensure_connected();
  const Timeout timeout{server_.startup_timeout, "startupTimeout"};
  Json all = Json::array();
  Json params = Json::object();
  for (std::set<std::string> cursors; cursors.size() < max_pages && all.size() <= max_listed;) {
    const Json page = ask_in_session(method, params, {}, timeout);
    const Json& items = json::items(page, key);
    std::copy_if(items.begin(), items.end(), std::back_inserter(all), std::mem_fn(&Json::is_object));
    if (!json::member(page, "nextCursor").is_string()) return all;
    params["cursor"] = page["nextCursor"];
    if (!cursors.insert(json::text(page, "nextCursor")).second) break;
  }
  throw Error(concat("its list of ", key, " has no end"));
}

Json Client::tools(const config::Warn& warn) {
  ensure_connected();
  Json listed;
  try {
    listed = list("tools/list", "tools");
  } catch (const RpcError&) {
    if (offers("tools")) throw;  // some have tools without saying so
  }
  Json usable = Json::array();
  std::set<std::string> names;
  for (Json& tool : listed) {
    const std::string name = json::text(tool, "name");
    try {
      if (name.empty() || !names.insert(name).second) throw Error("its name is missing or taken");
      if (mirrors()) parameter_headers(json::member(tool, "inputSchema"), nullptr);
      usable.push_back(std::move(tool));
    } catch (const Error& error) {
      warn(concat("MCP server ", server_.name, ": leaving out the tool '", quotation(name), "', since ",
                  error.what()));
    }
  }
  return usable;
}

Json Client::call(const Json& tool, const Json& arguments) {
  return request(
      "tools/call", {{"name", tool["name"]}, {"arguments", arguments}},
      mirrors() ? parameter_headers(json::member(tool, "inputSchema"), arguments) : net::Headers());
}

}  // namespace zero::mcp
