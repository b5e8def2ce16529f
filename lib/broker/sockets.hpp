#pragma once

#include <map>

#include "broker/destinations.hpp"

namespace zero::broker {

/// Lets commands use sockets among themselves, and reach none of the host's. A filter can't read an address,
/// and what the supervisor reads the caller could change. So the supervisor makes the sockets, which tells it
/// whose they are, and then connects and sends on its own copy of them.
class Sockets {
 public:
  Sockets(const SupervisorRights& powers, SharedRecord& record)
      : powers_(powers), record_(record), destinations_(powers, record) {}

  CallResult socket(const Call& call);
  /// For a datagram pair where sends can't be supervised.
  CallResult socketpair(const Call& call);
  CallResult listen(const Call& call);
  CallResult connect(const Call& call);
  /// sendto, sendmsg and sendmmsg.
  CallResult send(const Call& call);
  /// Notes a process that shares its descriptor table with another without being one of its threads.
  CallResult clone(const Call& call);

 private:
  /// Where descriptors can't be borrowed, we keep our own from when the socket was made until it is
  /// connected.
  struct KeptSocket {
    os::Fd fd;
    std::string callers_name;  ///< in /proc
  };

  os::Fd copy_of(const Call& call, int descriptor) const;
  void drop_closed_copies();
  bool is_alone(const Call& call) const;
  CallResult send_message(const Call& call, const BorrowedSocket& socket, const msghdr& message,
                          const std::vector<iovec>& pieces, int flags);

  const SupervisorRights& powers_;
  SharedRecord& record_;
  Destinations destinations_;
  std::map<ino_t, KeptSocket> kept_;
  bool descriptors_are_shared_ = false;
};

}  // namespace zero::broker
