#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "mcp/rpc.hpp"
#include "protocol/tool.hpp"

namespace zero::mcp {

using ProgressCallback = std::function<void(const std::string& message)>;

/// The tools and resources that a server offers. Its functions run in coroutines, and may be cancelled. Their
/// Errors go to the client, so all that they return or throw must be masked.
class ServerFeatures {
 public:
  virtual ~ServerFeatures() = default;
  virtual std::vector<ToolSpec> tools() = 0;
  /// The result of "tools/call", for one of tools().
  virtual Json call(const std::string& tool, const Json& arguments, const ProgressCallback& progress) = 0;
  /// The results of "resources/list" and "resources/read"; the latter is null if there is no such resource.
  virtual Json list_resources(const std::string& cursor) = 0;
  virtual Json read_resource(const std::string& uri) = 0;
};

/// Answers MCP messages in any revision, whatever carries them.
class Service {
 public:
  using Notify = std::function<void(const Json& notification)>;
  explicit Service(ServerFeatures& offer) : offer_(offer) {}

  /// The reply to a message or batch; null if it needs none, or was cancelled. Many coroutines may be in here
  /// at once. A client can cancel only the requests of its own `session`.
  Json handle(const Json& message, const std::string& session, const Notify& notify);

 private:
  struct Pending {
    std::string key;
    bool cancelled = false;
  };

  Json handle_one(const Json& message, const std::string& session, const Notify& notify);
  Json reply_to(const Json& request, const Notify& notify);
  Json answer(const std::string& method, const Json& params, const Notify& notify);
  Json answer_stateless(const std::string& method, const Json& params, const Notify& notify);
  Json call_tool(const Json& params, const Notify& notify);

  ServerFeatures& offer_;
  std::list<Pending> pending_;
};

/// Whether a request is of the stateless revision, or of a later one.
bool is_stateless_request(const Json& request);

}  // namespace zero::mcp
