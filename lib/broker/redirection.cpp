#include "broker/redirection.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <array>
#include <bit>

#include "base/error.hpp"
#include "broker/programs.hpp"

namespace zero::broker {
namespace {

/// The kernel's ERESTARTNOINTR: after the stop, it makes the call again with the registers as they then are.
constexpr int restart_call = 513;
/// A function may use this much below the stack pointer.
constexpr uint64_t red_zone = 128;

struct Registers : user_regs_struct {
#ifdef __x86_64__
  auto& stack() {
    return rsp;
  }
  auto& argument(size_t index) {
    return index == 0 ? rdi : rsi;
  }
#else
  auto& stack() {
    return sp;
  }
  auto& argument(size_t index) {
    return regs[index];
  }
#endif
};

/// The arguments of the new call, as they lie on the caller's stack.
struct StubCall {
  std::array<uint64_t, 3> words;  ///< the last is null
  std::array<char, 32> path;
  std::array<char, 16> name;
  std::array<char, 16> socket;
};

void rewrite_call(pid_t thread, int program, int socket) {
  Registers registers{};
  iovec all{&registers, sizeof registers};
  if (ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &all) != 0) return;
  const uint64_t at = (registers.stack() - red_zone - sizeof(StubCall)) & ~uint64_t{15};
  StubCall stub{{at + offsetof(StubCall, name), at + offsetof(StubCall, socket), 0}};
  concat("/proc/self/fd/", program).copy(stub.path.data(), stub.path.size());
  std::string_view(stub_name).copy(stub.name.data(), stub.name.size());
  concat(socket).copy(stub.socket.data(), stub.socket.size());
  const iovec here{&stub, sizeof stub};
  const iovec there{std::bit_cast<void*>(at), sizeof stub};
  process_vm_writev(thread, &here, 1, &there, 1, 0);
  registers.argument(0) = at + offsetof(StubCall, path);
  registers.argument(1) = at;
  ptrace(PTRACE_SETREGSET, thread, NT_PRSTATUS, &all);
}

}  // namespace

bool redirect_to_stub(const Call& call, const std::function<os::Fd()>& make_socket) {
  const pid_t thread = call.thread();
  const os::Fd own_program(open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  if (!own_program || ptrace(PTRACE_SEIZE, thread, 0, 0) != 0) return false;
  int program = -1;
  int socket = -1;
  int error = restart_call;
  try {
    program = call.lend(own_program, true);
    socket = call.lend(make_socket(), false);
  } catch (const SystemError& failure) {
    error = failure.number();
  }
  ptrace(PTRACE_INTERRUPT, thread, 0, 0);
  call.answer(CallResult::failure(error));
  // It stops as soon as it runs. If it has died instead, its status is left for whoever reaps it.
  siginfo_t stop{};
  if (waitid(P_PID, thread, &stop, WSTOPPED | WEXITED | WNOWAIT | __WALL) != 0 || stop.si_code != CLD_TRAPPED)
    return true;
  if (error == restart_call) rewrite_call(thread, program, socket);
  const bool is_for_signal = stop.si_status >> 8 == 0;
  ptrace(PTRACE_DETACH, thread, 0, is_for_signal ? stop.si_status : 0);
  return true;
}

}  // namespace zero::broker
