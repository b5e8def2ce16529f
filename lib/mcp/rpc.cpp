#include "mcp/rpc.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/utf8.hpp"
#include "base/version.hpp"

namespace zero::mcp {

bool is_handshake_revision(std::string_view revision) {
  return std::ranges::find(handshake_revisions, revision) != handshake_revisions.end();
}

Json own_identity() {
  return {{"name", "zero"}, {"version", version()}};
}

Json notification(std::string_view method, Json params) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
}

Json reply_with(const Json& id, Json result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json error_reply(const Json& id, const RpcError& error) {
  Json body{{"code", static_cast<int>(error.code)}, {"message", error.what()}};
  if (!error.data.empty()) body["data"] = json::parse(error.data);
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", std::move(body)}};
}

bool is_request(const Json& message) {
  const Json& id = json::member(message, "id");
  return !json::text(message, "method").empty() && (id.is_string() || id.is_number());
}

Json result_of(Json reply) {
  const Json& error = json::member(reply, "error");
  if (error.is_null()) {
    if (!json::member(reply, "result").is_object()) throw Error("its reply holds no result");
    return std::move(reply["result"]);
  }
  const Json& number = json::member(error, "code");
  const Code code = number.is_number_integer() ? static_cast<Code>(number.get<int>()) : Code::internal;
  const std::string& message =
      error.is_string() ? error.get_ref<const std::string&>() : json::text(error, "message");
  throw RpcError(code, concat(quotation(message), " (error ", static_cast<int>(code), ")"),
                 json::dump(json::member(error, "data")));
}

}  // namespace zero::mcp
