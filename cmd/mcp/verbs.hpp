#pragma once

#include <functional>

#include "command.hpp"
#include "inspection.hpp"
#include "mcp/server.hpp"

namespace zero::cmd::mcp_verbs {

using Verb = Exit(const Arguments& arguments, const os::Environment& environment);

Verb add, remove, enable, disable;
Verb list, check, tools;
Verb call, read, prompt;
Verb login, logout, status;
Verb serve;

/// The servers of the workspace in -C.
class Servers : public Inspection {
 public:
  Servers(const Arguments& arguments, const os::Environment& environment);

  const std::vector<mcp::Server>& all() const { return all_; }
  const mcp::Server& named(const std::string& name) const;
  /// Those that the operands name, or else all that a run could start.
  std::vector<mcp::Server> chosen(const Strings& names) const;
  /// Masks whatever `work` throws, and adds the server's name to it.
  void guard(const mcp::Server& server, const std::function<void()>& work) const;

 private:
  std::vector<mcp::Server> all_;
};

/// As the config has it, but with every value of its environment and headers withheld.
Json shown_server(const mcp::Server& server);

}  // namespace zero::cmd::mcp_verbs
