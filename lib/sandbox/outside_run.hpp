#pragma once

#include "grant/viewers.hpp"
#include "mask/masker.hpp"
#include "os/process.hpp"
#include "sandbox/stub.hpp"

namespace zero::sandbox {

/// The gatekeeper's side of a stub. Nothing that the stub sends is trusted.
class StubConnection {
 public:
  /// Waits for the stub to start. Throws an Error if it never does.
  explicit StubConnection(os::Fd socket);

  /// Runs a program on the stub's stdin, and hands the stub what it prints, masked and then edited. Gives its
  /// status, or nothing if it was ended because the stub has gone.
  std::optional<int> run(const os::Program& program, const mask::Masker& masker,
                         const grant::LineEdit& edit = {});
  /// Reads the stub's stdin, so that a person can be shown it. run() then uses the copy. Throws an Error
  /// unless it is a short text that ends soon.
  std::string take_input();
  void drop_input() { input_ = os::Fd(); }
  void send(StubOrder order, std::string_view bytes);
  void exit(int status) { send(StubOrder::exit, std::string(1, static_cast<char>(status))); }
  /// Waits for a condition, and returns whether the stub has gone by then.
  bool ends_before(const std::function<bool()>& condition) const;

 private:
  os::Fd socket_;
  os::Fd input_;
};

}  // namespace zero::sandbox
