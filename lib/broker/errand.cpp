#include "broker/errand.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include "broker/call.hpp"

namespace zero::broker {

os::Fd Errand::send(int gatekeeper) const {
  std::string packet = concat(static_cast<char>(kind), reaches_network ? "y" : "n",
                              has_own_sockets ? "y" : "n", getpid(), '\0', directory, '\0', time_zone, '\0');
  for (const std::string& word : words) packet += word + '\0';
  os::SocketPair pair;
  if (packet.size() > os::largest_packet) fail_call(E2BIG);
  if (!os::send_packet(gatekeeper, packet, pair.child.get(), MSG_DONTWAIT)) fail_call(errno);
  return std::move(pair.parent);
}

Errand Errand::parse(std::string_view packet) {
  const auto [sender, fields] = cut(packet.substr(3), '\0');
  const auto [directory, after_directory] = cut(fields, '\0');
  auto [time_zone, rest] = cut(after_directory, '\0');
  Errand errand{static_cast<Kind>(packet[0]),
                {},
                packet[1] == 'y',
                packet[2] == 'y',
                std::string(directory),
                std::string(time_zone),
                static_cast<int>(parse_count(sender).value_or(0))};
  for (; !rest.empty(); rest = cut(rest, '\0').second) errand.words.emplace_back(cut(rest, '\0').first);
  return errand;
}

}  // namespace zero::broker
