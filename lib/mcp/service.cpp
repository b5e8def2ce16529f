#include "mcp/service.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "mcp/prompts.hpp"
#include "os/coroutine.hpp"

namespace zero::mcp {
namespace {

Json own_capabilities() {
  return {{"tools", Json::object()}, {"resources", Json::object()}, {"prompts", Json::object()}};
}

Json listing_of(const ToolSpec& tool) {
  Json schema = json::parse(tool.parameters);
  schema["type"] = "object";
  const bool only_reads = tool.effect == SideEffect::read || tool.effect == SideEffect::none;
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", std::move(schema)},
          {"annotations", {{"readOnlyHint", only_reads}}}};
}

Json greeting_for(const Json& params) {
  const std::string& asked = json::text(params, "protocolVersion");
  return {{"protocolVersion", is_handshake_revision(asked) ? asked : handshake_revisions.front()},
          {"capabilities", own_capabilities()},
          {"serverInfo", own_identity()}};
}

void check_meta(const Json& meta) {
  const std::string& revision = json::text(meta, revision_key);
  if (revision.empty() || !json::member(meta, capabilities_key).is_object())
    throw RpcError(Code::invalid_params, concat("_meta needs ", revision_key, " and ", capabilities_key));
  if (revision != stateless_revision) {
    throw RpcError(Code::unsupported_revision, "unsupported protocol version",
                   json::dump({{"supported", Strings{stateless_revision}}, {"requested", revision}}));
  }
}

std::string key_of(const std::string& session, const Json& id) {
  return concat(session, " ", json::dump(id));
}

}  // namespace

bool is_stateless_request(const Json& request) {
  const Json& meta = json::member(json::member(request, "params"), "_meta");
  return meta.contains(revision_key) || json::text(request, "method") == "server/discover";
}

Json Service::handle(const Json& message, const std::string& session, const Notify& notify) {
  if (!message.is_array() || message.empty()) return handle_one(message, session, notify);
  Json replies;
  for (const Json& part : message) {
    if (Json reply = handle_one(part, session, notify); !reply.is_null()) replies.push_back(std::move(reply));
  }
  return replies;
}

Json Service::handle_one(const Json& message, const std::string& session, const Notify& notify) {
  const std::string& method = json::text(message, "method");
  if (method == "notifications/cancelled") {
    const std::string key = key_of(session, json::member(json::member(message, "params"), "requestId"));
    for (Pending& pending : pending_) pending.cancelled = pending.cancelled || pending.key == key;
  }
  if (!is_request(message)) {
    const bool needs_no_reply =
        method.empty() ? message.contains("result") || message.contains("error") : !message.contains("id");
    return needs_no_reply ? Json()
                          : error_reply(nullptr, RpcError(Code::invalid_request, "not a JSON-RPC request"));
  }
  const auto pending = pending_.insert(pending_.end(), {key_of(session, message["id"])});
  const std::shared_ptr<void> forget(nullptr, [&](void*) { pending_.erase(pending); });
  Json reply;
  const os::Coroutine work([&] { reply = reply_to(message, notify); });
  os::wait_until([&] { return work.has_ended() || pending->cancelled; }, os::Deadline::never());
  return work.has_ended() ? std::move(reply) : Json();
}

Json Service::reply_to(const Json& request, const Notify& notify) {
  const std::string& method = json::text(request, "method");
  const Json& params = json::member(request, "params");
  try {
    return reply_with(request["id"], is_stateless_request(request) ? answer_stateless(method, params, notify)
                                                                   : answer(method, params, notify));
  } catch (const RpcError& error) {
    return error_reply(request["id"], error);
  } catch (const std::exception& error) {
    return error_reply(request["id"], RpcError(Code::internal, error.what()));
  }
}

Json Service::answer(const std::string& method, const Json& params, const Notify& notify) {
  if (method == "initialize") return greeting_for(params);
  if (method == "ping") return Json::object();
  if (method == "logging/setLevel") return Json::object();  // we send no log messages, which suits any level
  if (method == "tools/call") return call_tool(params, notify);
  if (method == "tools/list") {
    Json tools = Json::array();
    for (const ToolSpec& tool : offer_.tools()) tools.push_back(listing_of(tool));
    return {{"tools", std::move(tools)}};
  }
  if (method == "prompts/list") return list_prompts();
  if (method == "prompts/get") return get_prompt(params);
  if (method == "resources/list") return offer_.list_resources(json::text(params, "cursor"));
  if (method == "resources/templates/list") return {{"resourceTemplates", Json::array()}};
  if (method != "resources/read")
    throw RpcError(Code::unknown_method, "no such method: " + quotation(method));
  Json contents = offer_.read_resource(json::text(params, "uri"));
  if (!contents.is_null()) return contents;
  throw RpcError(
      json::member(params, "_meta").contains(revision_key) ? Code::invalid_params : Code::unknown_resource,
      "no such resource", json::dump({{"uri", json::text(params, "uri")}}));
}

Json Service::answer_stateless(const std::string& method, const Json& params, const Notify& notify) {
  check_meta(json::member(params, "_meta"));
  if (method == "initialize" || method == "ping" || method == "logging/setLevel")
    throw RpcError(Code::unknown_method, concat(stateless_revision, " has no ", method));
  Json result = method == "server/discover" ? Json{{"supportedVersions", Strings{stateless_revision}},
                                                   {"capabilities", own_capabilities()}}
                                            : answer(method, params, notify);
  result["resultType"] = "complete";
  result["_meta"][server_key] = own_identity();
  if (method != "tools/call" && method != "prompts/get")
    result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

Json Service::call_tool(const Json& params, const Notify& notify) {
  const std::string& name = json::text(params, "name");
  const std::vector<ToolSpec> tools = offer_.tools();
  if (std::ranges::find(tools, name, &ToolSpec::name) == tools.end())
    throw RpcError(Code::invalid_params,
                   concat("this server does not offer the tool '", quotation(name), "'"));
  const Json& token = json::member(json::member(params, "_meta"), "progressToken");
  int64_t reports = 0;
  const ProgressCallback progress = [&](const std::string& message) {
    if (token.is_null()) return;
    notify(notification("notifications/progress",
                        {{"progressToken", token}, {"progress", ++reports}, {"message", message}}));
  };
  const Json& arguments = json::member(params, "arguments");
  return offer_.call(name, arguments.is_null() ? Json::object() : arguments, progress);
}

}  // namespace zero::mcp
