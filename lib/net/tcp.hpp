#pragma once

#include <memory>

#include "net/resolver.hpp"
#include "net/stream.hpp"
#include "net/url.hpp"
#include "os/fd.hpp"

namespace zero::net {

class ConnectionFailed : public Error {
 public:
  ConnectionFailed(const std::string& message, int error_number)
      : Error(Exit::try_later, message), number(error_number) {}
  int number;  ///< an errno
};

/// Resolves the URL's host and connects to whichever of its addresses answers first.
std::unique_ptr<Stream> connect_tcp(const Url& url, Duration timeout);
/// The same for addresses that are known. `url` is for messages.
std::unique_ptr<Stream> connect_tcp(const Url& url, const std::vector<Address>& addresses,
                                    os::Deadline deadline);

/// Takes over a connected stream socket, of any family. `peer` is for messages.
std::unique_ptr<Stream> adopt_tcp(os::Fd socket, std::string peer);

}  // namespace zero::net
