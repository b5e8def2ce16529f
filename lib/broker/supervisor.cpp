#include "broker/supervisor.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>

#include "base/error.hpp"
#include "broker/git_renames.hpp"
#include "broker/ipc.hpp"
#include "broker/metadata.hpp"
#include "broker/own_files.hpp"
#include "broker/proc_files.hpp"
#include "broker/signalling.hpp"
#include "os/fd.hpp"

namespace zero::broker {
namespace {

constexpr Duration time_between_tries = 2ms;

void prepare_to_serve(const os::Fd& listener) {
  // Since Linux 6.6 the caller and we can hand one processor back and forth, which is several times faster.
  constexpr unsigned long set_flags = _IOW('!', 4, uint64_t);
  constexpr uint64_t sync_wake_up = 1;
  ioctl(listener.get(), set_flags, sync_wake_up);
  os::raise_open_file_limit();
}

}  // namespace

os::Deadline Supervisor::serve(const os::Fd& listener, bool is_readable) {
  if (!std::exchange(has_begun_, true)) prepare_to_serve(listener);
  seccomp_notif request{};
  if (is_readable && ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) == 0) {
    const Call call(request, listener.get());
    if (!try_to_answer(call)) waiting_.push_back(call);
  }
  if (next_try_.passed()) {
    std::erase_if(waiting_, [&](const Call& call) { return !call.is_waiting() || try_to_answer(call); });
    next_try_ = os::Deadline::never();
  }
  if (!waiting_.empty()) next_try_ = next_try_.or_sooner(os::Deadline::after(time_between_tries));
  return watchdog_ ? next_try_.or_sooner(watchdog_->look()) : next_try_;
}

bool Supervisor::try_to_answer(const Call& call) {
  CallResult reply;
  try {
    reply = reply_to(call);
  } catch (const SystemError& error) {
    reply = CallResult::failure(error.number());
  } catch (const std::exception&) {
    reply = CallResult::failure(EPERM);
  }
  if (reply.kind != CallResult::Kind::later && reply.kind != CallResult::Kind::answered) call.answer(reply);
  return reply.kind != CallResult::Kind::later;
}

CallResult Supervisor::reply_to(const Call& call) {
  // The kernel judges these calls, so one whose arguments we can't read may go on.
  if (powers_.name_changes && !powers_.name_changes->note(call)) return CallResult::proceed();
  switch (call.number()) {
    case SYS_execve:
    case SYS_execveat: return programs_.execute(call);
    case SYS_socket: return sockets_.socket(call);
    case SYS_socketpair: return sockets_.socketpair(call);
    case SYS_listen: return sockets_.listen(call);
    case SYS_connect: return sockets_.connect(call);
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg: return sockets_.send(call);
    case SYS_clone: return sockets_.clone(call);
    case SYS_ioctl:
      return control_own_terminal(call, record_);
      // Newer architectures lack the calls that have no "at" in their names.
#ifdef SYS_open
    case SYS_open:
#endif
    case SYS_openat:
      return (call.argument(call.first_path_argument() + 1) & O_ACCMODE) == O_RDONLY
                 ? open_proc_file(call, powers_)
                 : open_own_file(call, record_);
#ifdef SYS_link
    case SYS_link:
#endif
    case SYS_linkat: return powers_.has_namespaces ? CallResult::proceed() : link_own_file(call, record_);
#ifdef SYS_unlink
    case SYS_rmdir: return CallResult::proceed();
    case SYS_unlink:
#endif
    case SYS_unlinkat: return powers_.has_namespaces ? CallResult::proceed() : unlink_own_file(call, record_);
#ifdef SYS_rename
    case SYS_rename:
#endif
    case SYS_renameat:
    case SYS_renameat2: return rename_git_config(call, powers_, record_);
    default: break;
  }
  const auto is_among = [&](const std::vector<int>& calls) {
    return std::ranges::count(calls, call.number()) > 0;
  };
  if (const std::optional<CallResult> result = judge_scheduling(call)) return *result;
  if (is_among(metadata_calls())) return change_metadata(call, powers_, record_);
  if (is_among(ipc_calls())) return answer_ipc_call(call, record_);
  return is_among(signalling_calls()) ? judge_signal(call) : CallResult::failure(ENOSYS);
}

void remove_leftovers(SharedRecord& record) {
  remove_own_ipc(record);
  remove_own_shm_files(record);
}

}  // namespace zero::broker
