#pragma once

#include <functional>

#include "base/path.hpp"
#include "daemon/frames.hpp"
#include "os/environment.hpp"

// A link is a checkout on the server, made from a git bundle that a client has sent.
namespace zero::daemon {

/// What `zero daemon link --out` writes.
struct Link {
  std::string address;
  std::string server_name;
  std::string ca_file;
  std::string id;
  std::string remote_path;
  std::string digest;

  /// A fault is an Error with Exit::usage.
  static Link read(const Path& file);
  Json to_json() const;
};

/// Sends all that is committed in `repository`, and fills in the link's path and digest. `connect` is called
/// once the bundle is made. With `force`, a checkout that holds work is replaced too.
void upload(Link& link, const Path& repository, bool force, const os::Environment& environment,
            const std::function<Channel()>& connect, const std::function<void(const std::string&)>& warn);

/// The server's end, which also sends the reply. `is_in_use` says whether a run needs the checkout at a path.
void receive_link(Channel& client, const Path& links, const os::Environment& environment,
                  const std::function<bool(const Path&)>& is_in_use);

}  // namespace zero::daemon
