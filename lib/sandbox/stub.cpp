#include "sandbox/stub.hpp"

#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "base/path.hpp"
#include "os/socket_pair.hpp"
#include "os/wait.hpp"

namespace zero::sandbox {
namespace {

void execute(std::string words) {
  std::vector<char*> arguments;
  for (size_t at = 0; at < words.size(); at = words.find('\0', at) + 1) arguments.push_back(&words[at]);
  arguments.push_back(nullptr);
  // The space tells the supervisor not to send it outside again.
  const char* program = arguments.front();
  std::string name = Path(program).filename().native() + " (inside)";
  arguments.front() = name.data();
  execv(program, arguments.data());
}

/// Waits for the next order, and returns false if nobody reads our output before it comes.
bool has_reader_until_order(int gatekeeper) {
  std::array<pollfd, 2> events{{{gatekeeper, POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
  os::wait_for(events, os::Deadline::never());
  return events[0].revents != 0;
}

}  // namespace

int serve_as_stub(std::string_view socket) {
  const auto gatekeeper = static_cast<int>(parse_count(socket).value_or(-1));
  if (!os::send_packet(gatekeeper, "i", STDIN_FILENO)) os::send_packet(gatekeeper, "i");
  bool ends_with_reader = false;
  for (std::string packet; !(packet = os::receive_packet(gatekeeper).bytes).empty();) {
    const std::string_view rest = std::string_view(packet).substr(1);
    try {
      switch (static_cast<StubOrder>(packet.front())) {
        case StubOrder::output: os::write_all(STDOUT_FILENO, rest, "stdout"); break;
        case StubOrder::error: os::write_all(STDERR_FILENO, rest, "stderr"); break;
        case StubOrder::end_with_reader: ends_with_reader = true; break;
        case StubOrder::exit: return static_cast<unsigned char>(rest.at(0));
        case StubOrder::execute: execute(std::string(rest)); return cannot_run;
      }
      if (ends_with_reader && !has_reader_until_order(gatekeeper)) return 0;
    } catch (const Error&) {
      return 1;
    }
  }
  return cannot_run;
}

}  // namespace zero::sandbox
