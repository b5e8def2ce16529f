#pragma once

#include <string_view>

// A program that is to run outside the sandbox is replaced inside by zero's stub, which stands in for it in
// its pipeline. The stub sends the gatekeeper its stdin, and gets packets that start with one of these.
namespace zero::sandbox {

enum class StubOrder : char {
  output = 'o',
  error = 'e',
  /// It is to end as soon as its output has no reader, as `journalctl -f` does. What follows is ignored.
  end_with_reader = 'r',
  exit = 'x',     ///< the status follows, in one byte
  execute = 'a',  ///< a program's path and its arguments follow, each ended by a NUL; it runs inside
};

/// As a shell says of a program that it found and could not start.
constexpr int cannot_run = 126;

/// `socket` is a descriptor's number. Returns the exit status.
int serve_as_stub(std::string_view socket);

}  // namespace zero::sandbox
