#include "egress/dns.hpp"

#include "base/text.hpp"
#include "grant/host_rule.hpp"

namespace zero::egress {

using namespace std::string_view_literals;

std::optional<DnsQuery> DnsQuery::parse(std::string_view message) {
  constexpr size_t header_size = 12;
  constexpr size_t longest_label = 63;
  const auto byte = [&](size_t at) -> size_t {
    return at < message.size() ? static_cast<unsigned char>(message[at]) : 0;
  };
  if (message.size() < header_size || (byte(2) & 0xF8) != 0 || message.substr(4, 2) != "\0\1"sv)
    return std::nullopt;
  std::string name;
  size_t at = header_size;
  for (; byte(at) > 0; at += 1 + byte(at)) {
    if (byte(at) > longest_label) return std::nullopt;
    name += replace_all(message.substr(at + 1, byte(at)), ".", "?") + '.';
  }
  if (at + 5 > message.size()) return std::nullopt;
  return DnsQuery{grant::normal_host(name), static_cast<int>(byte(at + 1) << 8 | byte(at + 2)),
                  std::string(message.substr(0, at + 5))};
}

std::string DnsQuery::answer(Outcome outcome, const std::vector<net::Address>& addresses) const {
  constexpr char most_records = 8;  // so that it fits in a datagram
  char count = 0;
  std::string records;
  for (const net::Address& address : addresses) {
    const net::AddressBytes bytes = net::bytes_in(address);
    if (type != (bytes.size() == 4 ? ipv4 : ipv6) || count == most_records) continue;
    ++count;
    // Each points back at the question's name, and lives for 30 seconds.
    records += concat("\xC0\x0C\0"sv, static_cast<char>(type), "\0\1\0\0\0\x1E\0"sv,
                      static_cast<char>(bytes.size()), std::string(bytes.begin(), bytes.end()));
  }
  const auto flags = static_cast<char>(0x80 | static_cast<char>(outcome));
  return concat(message.substr(0, 2), "\x81"sv, flags, "\0\1\0"sv, count, "\0\0\0\0"sv, message.substr(12),
                records);
}

}  // namespace zero::egress
