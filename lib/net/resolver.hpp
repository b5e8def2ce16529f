#pragma once

#include <sys/socket.h>

#include <vector>

#include "net/url.hpp"
#include "os/clock.hpp"

namespace zero::net {

struct Address {
  sockaddr_storage storage;
  socklen_t size;
};

/// The addresses of the URL's host, from /etc/hosts or DNS. Never empty.
std::vector<Address> resolve(const Url& url, os::Deadline deadline);

}  // namespace zero::net
