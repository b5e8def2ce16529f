#include "web/fetch.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "net/http_client.hpp"
#include "net/public_address.hpp"
#include "protocol/refusal.hpp"
#include "web/links.hpp"

namespace zero::web {
namespace {

constexpr int max_fetch_redirects = 5;

bool is_allowed(const net::Url& url, const Strings& patterns) {
  const std::string with_port = url.host_and_port();
  const std::string host = with_port.substr(0, with_port.rfind(':'));
  return std::ranges::any_of(patterns, [&](const std::string& given) {
    const std::string pattern = replace_all(lowercase(given), "[", "[[]");  // it is an IPv6 address's
    return wildcard_match(pattern, host) || wildcard_match(pattern, with_port);
  });
}

/// None for an allowed host, which is dialled by name.
std::vector<net::Address> checked_addresses(const net::Url& url, const AllowedHosts& reach,
                                            os::Deadline deadline, bool is_redirect) {
  if (is_allowed(url, reach.allowed_hosts)) return {};
  std::vector<net::Address> addresses = net::resolve(url, deadline);
  if (std::ranges::all_of(addresses, net::is_public)) return addresses;
  const std::string reason = url.host + " is not a public address";
  // The task didn't ask for a redirect's target, so this is a plain error that suggests no flag.
  if (is_redirect) throw Error("a redirect was not followed, since " + reason);
  throw Refusal(reason, "--allow-host " + url.authority());
}

net::Url redirect_target(const net::Url& from, std::string_view location) {
  net::Url to = web_url(location, from);
  if (to.origin() == from.origin()) std::tie(to.user, to.password) = std::tie(from.user, from.password);
  return to;
}

}  // namespace

Download fetch(net::Url url, const AllowedHosts& reach, const os::Environment& environment) {
  const os::Deadline deadline = os::Deadline::after(reach.time);
  const net::Headers headers{{"Accept", "text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5"}};
  net::HttpClient client(environment, {});
  for (int redirects = 0; redirects <= max_fetch_redirects; ++redirects) {
    const std::vector<net::Address> addresses = checked_addresses(url, reach, deadline, redirects > 0);
    net::Response& response = client.send_once({"GET", url, headers}, addresses, deadline);
    const std::string location = response.header("location");
    if (response.status() / 100 != 3 || location.empty()) return download_of(url, response);
    url = redirect_target(url, location);
  }
  throw Error(concat("the URL redirects more than ", max_fetch_redirects, " times"));
}

Download download_of(const net::Url& url, net::Response& response) {
  if (const std::string coding = response.header("content-encoding"); !coding.empty() && coding != "identity")
    throw Error(concat(url.host, " sent its answer in ", coding, ", though it was asked not to"));
  std::string body;
  for (std::string_view piece; body.size() <= max_download_size && !(piece = response.read(0ms)).empty();)
    body += piece;
  return {url, response.status(), lowercase(response.header("content-type")),
          body.substr(0, max_download_size), body.size() > max_download_size};
}

}  // namespace zero::web
