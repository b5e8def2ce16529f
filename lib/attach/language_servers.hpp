#pragma once

#include "attach/attachment.hpp"
#include "lsp/client.hpp"
#include "lsp/servers.hpp"

namespace zero::attach {

/// The run's language servers. Each starts on first use, in a sandbox that lets it write nothing of the
/// user's.
class LanguageServers {
 public:
  struct Running {
    lsp::Server server;
    std::optional<lsp::Client> client;
    std::map<Path, std::string> files;  ///< those that it serves, each with its version when it was last told
    bool is_outdated = true;
    std::string fault;  ///< why it is not started again
  };

  explicit LanguageServers(const RunContext& run) : run_(run) {}

  /// Null if there is none for such a file.
  Running* server_for(const Path& file);
  /// Starts it if need be, and calls `work`. If the server is lost meanwhile, that is an Error that names it.
  /// It is not started again, so one that hangs, floods or dies costs a single call.
  void use(Running& running, const std::function<void(os::Deadline)>& work);
  /// Tells it of what has changed on disk, but for the files that are `left_out`.
  void catch_up(Running& running, const std::set<Path>& left_out = {});
  /// Call it after anything that may have changed files.
  void expire();
  void shut_down();

  /// As the file tools read it, so with no secret in it. Nothing if they can't.
  std::optional<std::string> content_of(const Path& file) const;

 private:
  RunContext run_;
  std::map<Strings, Running> servers_;
};

}  // namespace zero::attach
