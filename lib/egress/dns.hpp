#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/address.hpp"

// As much of DNS as it takes to tell a program a host's addresses.
namespace zero::egress {

struct DnsQuery {
  static constexpr int ipv4 = 1, reverse = 12, ipv6 = 28;
  enum class Outcome : char { found = 0, failed = 2, no_such_name = 3 };

  /// Nothing unless `message` holds one question.
  static std::optional<DnsQuery> parse(std::string_view message);
  /// With those of `addresses` that are of the type that was asked for.
  std::string answer(Outcome outcome, const std::vector<net::Address>& addresses = {}) const;

  std::optional<std::string> name;  ///< normal; nothing if it has other characters than a host's name may
  int type;
  std::string message;  ///< up to the end of the question
};

}  // namespace zero::egress
