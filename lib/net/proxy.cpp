#include "net/proxy.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/address.hpp"

namespace zero::net {
namespace {

/// The bytes of an IP address; empty for a name.
std::vector<uint8_t> address_bytes(const std::string& host) {
  std::array<uint8_t, 16> bytes{};
  if (inet_pton(AF_INET, host.c_str(), bytes.data()) == 1) return {bytes.begin(), bytes.begin() + 4};
  if (inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1) return {bytes.begin(), bytes.end()};
  return {};
}

bool is_in_block(AddressBytes address, std::string_view block) {
  const auto [base_text, length_text] = cut(block, '/');
  const std::vector<uint8_t> base = address_bytes(join(split(base_text, "[]"), ""));
  const size_t length = parse_count(length_text).value_or(8 * base.size());
  return base.size() == address.size() && length <= 8 * base.size() &&
         share_first_bits(address, base, length);
}

bool is_in_domain(std::string_view host, std::string_view domain) {
  const auto dotted = [](std::string_view name) { return "." + join(split(lowercase(name), "."), "."); };
  return dotted(host).ends_with(dotted(domain));
}

bool is_exempt(const std::string& host, std::string_view no_proxy) {
  const std::vector<uint8_t> address = address_bytes(host);
  return no_proxy == "*" || std::ranges::any_of(split(no_proxy, ", \t"), [&](const std::string& entry) {
           return address.empty() ? is_in_domain(host, entry) : is_in_block(address, entry);
         });
}

std::string first_set(const Strings& names, const os::Environment& environment) {
  const auto found =
      std::ranges::find_if(names, [&](const std::string& name) { return !environment.get(name).empty(); });
  return found == names.end() ? "" : *found;
}

Url parse_proxy(const std::string& text) {
  Url proxy = Url::parse(contains(text, "://") ? text : "http://" + text);
  if (proxy.scheme != "http" && proxy.scheme != "https" && proxy.scheme != "socks5" &&
      proxy.scheme != "socks5h") {
    throw Error(concat("the scheme ", proxy.scheme, " is not http, https, socks5 or socks5h"));
  }
  if (!proxy.port_given && proxy.scheme != "https") proxy.port = 1080;
  return proxy;
}

}  // namespace

std::optional<Url> proxy_for(const Url& url, const os::Environment& environment) {
  // A CGI program gets a request's "Proxy" header as HTTP_PROXY, which is why that spelling is not read.
  const Strings names = url.scheme == "https"
                            ? Strings{"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}
                            : Strings{"http_proxy", "all_proxy", "ALL_PROXY"};
  const std::string variable = first_set(names, environment);
  if (variable.empty() ||
      is_exempt(url.host, environment.get(first_set({"no_proxy", "NO_PROXY"}, environment)))) {
    return std::nullopt;
  }
  try {
    return parse_proxy(environment.get(variable));
  } catch (const Error& error) {
    throw Error(Exit::setup, concat(variable, ": ", error.what()));
  }
}

}  // namespace zero::net
