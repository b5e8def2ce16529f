#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "mcp/client.hpp"

namespace zero::mcp {

/// Servers that are started side by side, and closed side by side with this object.
class ServerGroup {
 public:
  struct Member {
    Server server;
    std::unique_ptr<Client> client;  ///< null if it failed
    std::shared_ptr<const Json> tools;
    std::optional<Error> failure;
  };
  using Open = std::function<std::unique_ptr<Client>(const Server&)>;

  /// Returns once each has listed its tools or failed. With `heeds_required`, the failure of a required one
  /// is thrown at once (Exit::setup).
  ServerGroup(const std::vector<Server>& servers, const Open& open, const config::Warn& warn,
              bool heeds_required);
  ServerGroup(const ServerGroup&) = delete;
  ServerGroup& operator=(const ServerGroup&) = delete;
  ~ServerGroup();

  const std::vector<Member>& members() const { return members_; }

 private:
  std::vector<Member> members_;
};

/// "MCP server NAME: " and the error's own message.
Error about(const Server& server, const Error& error);

}  // namespace zero::mcp
