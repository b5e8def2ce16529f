#include "egress/byte_relay.hpp"

#include <sys/socket.h>

#include <array>
#include <catch2/catch.hpp>

#include "base/text.hpp"
#include "net/listener.hpp"
#include "net/tcp.hpp"
#include "os/coroutine.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

/// A connection on loopback: the end that a program holds, and the relay's.
struct RelayLeg {
  RelayLeg() {
    const net::Listener listener{net::ListenAddress()};
    program = net::connect_tcp(
        {.host = "127.0.0.1", .port = net::ListenAddress::parse(listener.name()).value().port}, 10s);
    relay = listener.accept();
  }

  /// Stops early at the connection's end.
  std::string read(size_t size) const {
    std::string bytes;
    std::array<char, 64 * KiB> buffer;
    for (std::string_view piece; bytes.size() < size && !(piece = program->read(buffer, 10s)).empty();)
      bytes += piece;
    return bytes;
  }

  std::unique_ptr<net::Stream> program;
  os::Fd relay;
};

TEST_CASE("a relayed transfer arrives whole while the connection stays open, and each end closes by itself",
          "[grants][net]") {
  const size_t size = GENERATE(size_t{1}, 4 * MiB, 9 * MiB + 7);
  Dice dice(1);
  std::string sent(size, 0);
  for (size_t at = 0; at < size; at += 251) sent[at] = static_cast<char>(dice.below(256));
  const RelayLeg client;
  const RelayLeg server;
  egress::ByteRelay bytes;
  const os::Coroutine outward([&] { bytes.copy(client.relay.get(), server.relay.get()); });
  const os::Coroutine inward([&] { bytes.copy(server.relay.get(), client.relay.get()); });
  const auto arrives = [](const std::string& text, const RelayLeg& from, const RelayLeg& to) {
    const os::Coroutine writer([&] { from.program->write(text, 10s); });
    return to.read(text.size()) == text;
  };

  CHECK(arrives(sent, server, client));
  CHECK(arrives("a little more", server, client));
  CHECK(arrives(sent, client, server));
  shutdown(client.program->descriptor(), SHUT_WR);
  CHECK(server.read(1).empty());
  CHECK(arrives(sent, server, client));
  shutdown(server.program->descriptor(), SHUT_WR);
  CHECK(client.read(1).empty());
  CHECK((outward.await_end() && inward.await_end()));
}

TEST_CASE("a relayed connection that the server resets is reset for the client too", "[grants][net]") {
  const RelayLeg client;
  RelayLeg server;
  egress::ByteRelay bytes;
  const os::Coroutine outward([&] { bytes.copy(client.relay.get(), server.relay.get()); });
  const os::Coroutine inward([&] { bytes.copy(server.relay.get(), client.relay.get()); });
  server.program->write("half", 10s);
  const linger at_once{.l_onoff = 1};
  setsockopt(server.program->descriptor(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  server.program.reset();

  CHECK((inward.await_end() && outward.await_end()));
  CHECK(client.read(4) == "half");
  CHECK_THROWS_WITH(client.read(1), Catch::Contains("reset"));
}

}  // namespace
}  // namespace zero::test
