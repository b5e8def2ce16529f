#include "net/url.hpp"

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::net {
namespace {

uint16_t default_port(std::string_view scheme) {
  if (scheme == "https") return 443;
  return scheme == "http" ? 80 : 0;
}

std::string bracketed(const std::string& host) {
  return contains(host, ":") ? concat("[", host, "]") : host;
}

/// A host may be percent-encoded, and once decoded it goes into request lines as it is.
bool is_plain_host(const boost::urls::url_view& url) {
  const std::string host = url.host_address();
  const auto is_plain = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, ".-_"); };
  return url.host_type() == boost::urls::host_type::ipv6 ||
         (url.host_type() != boost::urls::host_type::ipvfuture && !host.empty() &&
          std::ranges::all_of(host, is_plain));
}

/// Boost 1.81 ends a name such as 10.0.0.1.example.com after the numbers, and takes the rest for the path.
/// With its first digit escaped, it reads the name whole.
std::string with_whole_host(std::string_view text) {
  const auto url = boost::urls::parse_uri_reference(text);
  std::string whole(text);
  if (!url || url->host_type() != boost::urls::host_type::ipv4) return whole;
  if (url->encoded_path().empty() || url->encoded_path().starts_with('/')) return whole;
  return whole.insert(url->encoded_host().data() - text.data(), "%3");
}

}  // namespace

Url Url::parse(std::string_view text) {
  const std::string whole = with_whole_host(text);
  const auto parsed = boost::urls::parse_uri(whole);
  if (!parsed || !is_plain_host(*parsed) || (parsed->has_port() && parsed->port_number() == 0)) {
    throw Error(Exit::setup, "not a valid URL such as https://host/path");
  }
  Url url{.scheme = lowercase(parsed->scheme()),
          .user = parsed->user(),
          .password = parsed->password(),
          .host = lowercase(parsed->host_address()),
          .port_given = parsed->has_port(),
          .path = std::string(parsed->encoded_path()),
          .query = parsed->has_query() ? "?" + std::string(parsed->encoded_query()) : ""};
  url.port = url.port_given ? parsed->port_number() : default_port(url.scheme);
  return url;
}

Url Url::follow(std::string_view location) const {
  const std::string here = with_whole_host(origin() + target());
  const std::string there = with_whole_host(location);
  const auto reference = boost::urls::parse_uri_reference(there);
  boost::urls::url next;
  if (!reference || !boost::urls::resolve(boost::urls::url_view(here), *reference, next)) {
    throw RedirectRefused(origin() + " redirects to something that is not a URL");
  }
  return parse(next.buffer());
}

std::string Url::host_and_port() const {
  return concat(bracketed(host), ":", port);
}

std::string Url::authority() const {
  return port == default_port(scheme) ? bracketed(host) : host_and_port();
}

std::string Url::origin() const {
  return concat(scheme, "://", authority());
}

}  // namespace zero::net
