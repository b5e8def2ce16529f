#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/quotation.hpp"
#include "base/text.hpp"

// What both ends of the Model Context Protocol share: its revisions, and its JSON-RPC messages.
namespace zero::mcp {

constexpr size_t max_message_size = 64 * MiB;

/// Has no handshake and no session: each request says in its `_meta` who asks.
constexpr const char* stateless_revision = "2026-07-28";
/// The newest first.
inline constexpr std::array handshake_revisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
bool is_handshake_revision(std::string_view revision);

constexpr const char* revision_key = "io.modelcontextprotocol/protocolVersion";
constexpr const char* capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr const char* client_key = "io.modelcontextprotocol/clientInfo";
constexpr const char* server_key = "io.modelcontextprotocol/serverInfo";

enum class Code {
  not_json = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  internal = -32603,
  unknown_resource = -32002,
  header_mismatch = -32020,
  missing_capability = -32021,
  unsupported_revision = -32022,
};

/// A JSON-RPC error, received or to be sent.
class RpcError : public Error {
 public:
  RpcError(Code given_code, const std::string& message, std::string given_data = "")
      : Error(message), code(given_code), data(std::move(given_data)) {}
  /// Whether only a server of the stateless revision gives it.
  bool is_stateless() const { return code <= Code::header_mismatch && code >= Code::unsupported_revision; }

  Code code;
  std::string data;  ///< JSON, or empty
};

/// Our name and version.
Json own_identity();
Json notification(std::string_view method, Json params);
Json reply_with(const Json& id, Json result);
Json error_reply(const Json& id, const RpcError& error);
bool is_request(const Json& message);
/// Throws an RpcError if that is what the reply holds.
Json result_of(Json reply);
}  // namespace zero::mcp
