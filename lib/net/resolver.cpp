#include "net/resolver.hpp"

#include <netdb.h>
#include <nss.h>

#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/socket.hpp"

namespace zero::net {
namespace {

Address address_of(const tcp::endpoint& endpoint) {
  Address address{.size = static_cast<socklen_t>(endpoint.size())};
  std::memcpy(&address.storage, endpoint.data(), endpoint.size());
  return address;
}

}  // namespace

std::vector<Address> resolve(const Url& url, os::Deadline deadline) {
  ErrorCode is_name;
  const boost::asio::ip::address numeric = boost::asio::ip::make_address(url.host, is_name);
  if (!is_name) return {address_of({numeric, url.port})};

  // Left alone, static glibc would load the host's NSS plug-ins, which were built for another glibc.
  [[maybe_unused]] static const int configured = __nss_configure_lookup("hosts", "files dns");
  const auto addresses = std::make_shared<std::vector<Address>>();
  const os::Completion lookup;
  tcp::resolver resolver(os::io_context());
  resolver.async_resolve(url.host, std::to_string(url.port), tcp::resolver::numeric_service,
                         [addresses, lookup](ErrorCode error, const tcp::resolver::results_type& results) {
                           for (const auto& result : results)
                             addresses->push_back(address_of(result.endpoint()));
                           lookup(error);
                         });
  if (lookup.await(deadline) && !lookup.error()) return *addresses;
  const bool no_such_name = lookup.error() == boost::asio::error::host_not_found;
  throw Error(no_such_name ? Exit::setup : Exit::try_later,
              concat("cannot resolve ", url.host, ": ", gai_strerror(no_such_name ? EAI_NONAME : EAI_AGAIN)));
}

}  // namespace zero::net
