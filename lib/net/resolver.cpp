#include "net/resolver.hpp"

#include <netdb.h>
#include <nss.h>

#include <csignal>
#include <cstring>
#include <future>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/fd.hpp"
#include "os/wait.hpp"

namespace zero::net {
namespace {

struct Lookup {
  int error = 0;
  std::vector<Address> addresses;
};

Lookup look_up(const std::string& host, uint16_t port, int flags) {
  const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  Lookup lookup{getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &list)};
  for (const addrinfo* info = list; info; info = info->ai_next) {
    Address& address = lookup.addresses.emplace_back(Address{.size = info->ai_addrlen});
    std::memcpy(&address.storage, info->ai_addr, info->ai_addrlen);
  }
  if (list) freeaddrinfo(list);
  return lookup;
}

/// getaddrinfo takes no deadline and outlasts signals, so it gets a thread that can be abandoned.
Lookup look_up_name(const Url& url, os::Deadline deadline) {
  // Left alone, static glibc would load the host's NSS plug-ins, which were built for another glibc.
  [[maybe_unused]] static const int configured = __nss_configure_lookup("hosts", "files dns");
  os::Pipe done;
  std::promise<Lookup> promise;
  std::future<Lookup> result = promise.get_future();
  std::thread([url, promise = std::move(promise), closed_at_end = std::move(done.writer)]() mutable {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    promise.set_value(look_up(url.host, url.port, 0));
  }).detach();
  return os::wait_readable(done.reader.get(), deadline) ? result.get() : Lookup{EAI_AGAIN};
}

}  // namespace

std::vector<Address> resolve(const Url& url, os::Deadline deadline) {
  Lookup lookup = look_up(url.host, url.port, AI_NUMERICHOST);
  if (lookup.error != 0) lookup = look_up_name(url, deadline);
  if (lookup.error == 0) return lookup.addresses;
  const bool no_such_name = lookup.error == EAI_NONAME || lookup.error == EAI_NODATA;
  throw Error(no_such_name ? Exit::setup : Exit::try_later,
              concat("cannot resolve ", url.host, ": ", gai_strerror(lookup.error)));
}

}  // namespace zero::net
