#include <arpa/inet.h>

#include <array>
#include <thread>

#include "egress/dns.hpp"
#include "os/random.hpp"
#include "support/check.hpp"
#include "support/host.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

/// Answers that near.test is this host, and that any other name is another one.
class NameServer {
 public:
  NameServer() {
    const sockaddr_in place{
        .sin_family = AF_INET, .sin_port = htons(53), .sin_addr = {inet_addr(address.c_str())}};
    REQUIRE(bind(socket_.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) == 0);
    thread_ = std::jthread([this] {
      while (answer_one()) continue;
    });
  }
  ~NameServer() { shutdown(socket_.get(), SHUT_RDWR); }

  const std::string address = concat("127.54.", os::random_below(256), ".", 1 + os::random_below(250));

 private:
  bool answer_one() const {
    std::array<char, 512> bytes{};
    net::Address sender{.size = sizeof sender.storage};
    auto* from = reinterpret_cast<sockaddr*>(&sender.storage);
    const ssize_t size = recvfrom(socket_.get(), bytes.data(), bytes.size(), 0, from, &sender.size);
    if (size <= 0) return false;
    const egress::DnsQuery query = egress::DnsQuery::parse({bytes.data(), static_cast<size_t>(size)}).value();
    const std::string reply =
        query.answer(egress::DnsQuery::Outcome::found,
                     {net::parse_address(query.name == "near.test" ? "127.0.0.1" : "192.0.2.10").value()});
    return sendto(socket_.get(), reply.data(), reply.size(), 0, from, sender.size) > 0;
  }

  os::Fd socket_{socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  std::jthread thread_;
};

TEST_CASE("a blocked host is reported with the narrowest rule, and one that was found is not",
          "[grants][net]") {
  if (!can_make_hosts() || !have_program("curl")) return;
  const NameServer names;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  host.write("/etc/resolv.conf", concat("nameserver ", names.address, "\nsearch corp.test\n"));
  host.write("/etc/hosts", "127.0.0.1 localhost\n");

  const std::string near = host.confined("curl -s near.test:8080", {"--allow-net", "near.test:8080"}).err;
  CHECK_THAT(near, Contains("the host near.test, since") && EndsWith("--allow-net 127.0.0.1:8080.\n") &&
                       !Contains("corp.test"));
  CHECK_THAT(host.confined("curl -s far.test", {"--allow-net", "far.test:443"}).err,
             EndsWith("--allow-net far.test:80.\n"));
  for (const char* rule : {"far.test", "localhost:5432"}) {
    const Result local = host.confined("getent hosts localhost", {"--allow-net", rule});
    CHECK_THAT(local.out, StartsWith("127.0.0.1"));
    CHECK(local.err.empty());
  }
}

}  // namespace
}  // namespace zero::test
