#include "grant/host_rule.hpp"

#include <algorithm>
#include <tuple>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "net/address.hpp"

namespace zero::grant {

std::optional<std::string> normal_host(std::string_view text) {
  constexpr size_t longest_name = 253;
  if (contains(text, std::string_view("\0", 1))) return std::nullopt;
  if (const std::optional<net::Address> address = net::parse_address(std::string(text)))
    return net::to_text(*address);
  if (text.ends_with('.')) text.remove_suffix(1);
  std::string name = lowercase(text);
  const bool is_plain =
      std::ranges::all_of(name, [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "._-"); });
  if (!is_plain || name.size() > longest_name || contains("." + name + ".", "..")) return std::nullopt;
  // The C library takes 127.1 and 0x7f000001 for addresses.
  const std::string last_label = name.substr(name.rfind('.') + 1);
  if (std::ranges::all_of(last_label, ascii::is_digit) || last_label.starts_with("0x")) return std::nullopt;
  return name;
}

std::optional<std::pair<std::string, uint16_t>> normal_host_and_port(std::string_view text) {
  const size_t colon = text.rfind(':');
  const bool has_port = colon != npos && (text.find(':') == colon || text[colon - 1] == ']');
  const int64_t port = has_port ? parse_count(text.substr(colon + 1)).value_or(0) : 0;
  if (has_port) text = text.substr(0, colon);
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::optional<std::string> host = normal_host(text);
  if (!host || port > UINT16_MAX || (has_port && port == 0)) return std::nullopt;
  return std::pair(*host, static_cast<uint16_t>(port));
}

HostRule::HostRule(std::string text) : text_(std::move(text)), is_wildcard_(text_.starts_with("*.")) {
  const auto parts = normal_host_and_port(text_.substr(is_wildcard_ ? 2 : 0));
  if (!parts || (is_wildcard_ && net::parse_address(parts->first)))
    throw Error(Exit::usage, "it must be like example.com, *.example.com, db:5432 or 10.0.0.5");
  std::tie(host_, port_) = *parts;
}

bool HostRule::matches(std::string_view host, uint16_t port) const {
  return (port_ == 0 || port == 0 || port == port_) &&
         (is_wildcard_ ? host.ends_with("." + host_) : host == host_);
}

bool HostRule::covers(const HostRule& other) const {
  return (port_ == 0 || port_ == other.port_) &&
         matches(concat(other.is_wildcard_ ? "*." : "", other.host_), 0);
}

}  // namespace zero::grant
