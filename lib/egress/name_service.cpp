#include "egress/name_service.hpp"

#include <algorithm>
#include <array>

#include "net/proxy.hpp"
#include "net/public_address.hpp"
#include "net/tcp.hpp"
#include "os/file.hpp"
#include "os/wait.hpp"

namespace zero::egress {
namespace {

constexpr Duration lookup_timeout = 10s;
constexpr size_t most_refusals_kept = 20;
constexpr size_t most_addresses_kept = 60'000;

/// Each address and name in /etc/hosts. A resolver also asks us about these, and finds them whatever we say.
std::vector<std::pair<std::string, std::string>> local_hosts() {
  std::vector<std::pair<std::string, std::string>> hosts;
  for (const std::string& line : split(os::read_or_empty("/etc/hosts"), "\n")) {
    const Strings words = split(cut(line, '#').first, " \t\r");
    const std::optional<std::string> address =
        words.empty() ? std::nullopt : grant::normal_host(words.front());
    if (!address) continue;
    for (const std::string& word : std::span(words).subspan(1)) hosts.emplace_back(*address, lowercase(word));
  }
  return hosts;
}

}  // namespace

void NameService::serve_datagrams(const os::Fd& socket, const os::Fd& lifeline) {
  std::array<pollfd, 2> events{{{socket.get(), POLLIN, 0}, {lifeline.get(), POLLIN, 0}}};
  while (os::wait_for(events, os::Deadline::never()) && events[1].revents == 0) {
    std::array<char, 4 * KiB> query;
    net::Address sender{.size = sizeof sender.storage};
    auto* from = reinterpret_cast<sockaddr*>(&sender.storage);
    const ssize_t size = recvfrom(socket.get(), query.data(), query.size(), MSG_DONTWAIT, from, &sender.size);
    const std::string reply = size > 0 ? answer({query.data(), static_cast<size_t>(size)}) : "";
    if (!reply.empty()) sendto(socket.get(), reply.data(), reply.size(), MSG_DONTWAIT, from, sender.size);
  }
}

/// Over TCP, two bytes before each message give its size.
void NameService::serve_stream(os::Fd connection) {
  const std::unique_ptr<net::Stream> stream = net::adopt_tcp(std::move(connection), "a command");
  std::array<char, 4 * KiB> buffer;
  std::string unread;
  const auto next_size = [&] {
    return size_t{static_cast<unsigned char>(unread[0])} << 8 | static_cast<unsigned char>(unread[1]);
  };
  for (std::string_view bytes; !(bytes = stream->read(buffer, 0ms)).empty();) {
    for (unread += bytes; unread.size() >= 2 && unread.size() >= 2 + next_size();
         unread.erase(0, 2 + next_size())) {
      const std::string reply = answer(unread.substr(2, next_size()));
      stream->write(concat(static_cast<char>(reply.size() >> 8), static_cast<char>(reply.size()), reply),
                    0ms);
    }
  }
}

std::string NameService::answer(std::string_view message) {
  using enum DnsQuery::Outcome;
  const std::optional<DnsQuery> query = DnsQuery::parse(message);
  if (!query) return "";
  if (!query->name || !grants_.allows_host(*query->name, 0)) {
    if (query->name && query->type != DnsQuery::reverse) note_refusal(*query->name);
    return query->answer(no_such_name);
  }
  if (granted_names_.size() < most_addresses_kept) granted_names_.insert(*query->name);
  if (query->type != DnsQuery::ipv4 && query->type != DnsQuery::ipv6) return query->answer(found);
  try {
    const std::vector<net::Address> addresses = look_up(*query->name);
    for (const net::Address& address :
         answered_.size() < most_addresses_kept ? addresses : std::vector<net::Address>())
      answered_[net::to_text(address)].insert(*query->name);
    return query->answer(found, addresses);
  } catch (const Error& error) {
    return query->answer(error.exit() == Exit::setup ? no_such_name : failed);
  }
}

std::vector<net::Address> NameService::look_up(const std::string& name) {
  const net::Url url{.scheme = "https", .host = name};
  if (net::proxy_for(url, environment_)) {
    // These are from the block that is set aside for benchmarks, so no real host has one.
    const auto known = std::ranges::find_if(
        placeholders_, [&](const std::string& one) { return answered_[one].contains(name); });
    const size_t number = placeholders_.size() % most_addresses_kept;
    const std::string address =
        known != placeholders_.end() ? *known : concat("198.18.", number / 250, ".", number % 250 + 1);
    return {*net::parse_address(*placeholders_.insert(address).first)};
  }
  std::vector<net::Address> addresses = net::resolve(url, os::Deadline::after(lookup_timeout));
  std::string refused;
  // Whoever runs a name's server could point it at this host, or at the cloud's credentials.
  std::erase_if(addresses, [&](const net::Address& address) {
    const std::string text = net::to_text(address);
    const bool is_refused =
        (net::is_metadata(address) || net::is_own(address)) && !grants_.allows_host(text, 0);
    if (is_refused) refused = text;
    return is_refused;
  });
  if (addresses.empty() && !refused.empty() && refused_answers_.size() < most_refusals_kept) {
    const uint16_t port = std::ranges::find_if(grants_.hosts, [&](const grant::HostRule& rule) {
                            return rule.matches(name, 0);
                          })->port();
    refused_answers_[name] =
        port == 0 ? refused : concat(contains(refused, ":") ? concat("[", refused, "]") : refused, ":", port);
  }
  return addresses;
}

/// A resolver also tries a name with each of its search domains behind it, which is no further fault.
void NameService::note_refusal(const std::string& name) {
  if (std::ranges::any_of(refused_, [&](const std::string& other) { return name.starts_with(other + "."); }))
    return;
  std::erase_if(refused_,
                [&](const std::string& other) { return other == name || other.starts_with(name + "."); });
  if (refused_.size() < most_refusals_kept) refused_.push_back(name);
}

Strings NameService::take_refused() {
  Strings names = std::exchange(refused_, {});
  if (names.empty()) return names;
  const auto forget = [&](const std::string& good) {
    std::erase_if(names,
                  [&](const std::string& name) { return name == good || name.starts_with(good + "."); });
  };
  std::ranges::for_each(granted_names_, forget);
  for (const auto& [address, name] : local_hosts()) forget(name);
  return names;
}

std::map<std::string, std::string> NameService::take_refused_answers() {
  if (refused_answers_.empty()) return {};
  for (const auto& [address, name] : local_hosts()) refused_answers_.erase(name);
  return std::exchange(refused_answers_, {});
}

Strings NameService::names_of(const std::string& address) {
  Strings names;
  if (is_one_of(address, "127.0.0.1 ::1")) names = {"localhost", "127.0.0.1", "::1"};
  if (const auto known = answered_.find(address); known != answered_.end())
    names.insert(names.end(), known->second.begin(), known->second.end());
  for (const auto& [local_address, name] : local_hosts()) {
    if (local_address == address) names.push_back(name);
  }
  names.push_back(address);
  return names;
}

}  // namespace zero::egress
