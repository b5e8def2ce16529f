#include "broker/ipc.hpp"

#include <sys/ipc.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace zero::broker {
namespace {

using Resource = SharedRecord::Resource;
constexpr size_t no_argument = SIZE_MAX;

struct IpcCall {
  int number;
  Resource resource;
  size_t flags = no_argument;    ///< which argument has them, in a call that makes or finds an object
  size_t command = no_argument;  ///< which has the command, in a call that controls one
};

constexpr std::array ipc_table{
    IpcCall{SYS_shmget, Resource::shm_segment, 2},
    IpcCall{SYS_shmat, Resource::shm_segment},
    IpcCall{SYS_shmctl, Resource::shm_segment, no_argument, 1},
    IpcCall{SYS_semget, Resource::semaphore_set, 2},
    IpcCall{SYS_semop, Resource::semaphore_set},
    IpcCall{SYS_semtimedop, Resource::semaphore_set},
    IpcCall{SYS_semctl, Resource::semaphore_set, no_argument, 2},
    IpcCall{SYS_msgget, Resource::message_queue, 1},
    IpcCall{SYS_msgsnd, Resource::message_queue},
    IpcCall{SYS_msgrcv, Resource::message_queue},
    IpcCall{SYS_msgctl, Resource::message_queue, no_argument, 1},
};

CallResult get_ipc_object(const Call& call, const IpcCall& kind, SharedRecord& record) {
  const int flags = call.int_argument(kind.flags);
  const auto get = [&](int with_flags) {
    return kind.flags == 1 ? syscall(kind.number, call.argument(0), with_flags)
                           : syscall(kind.number, call.argument(0), call.argument(1), with_flags);
  };
  if (call.int_argument(0) == IPC_PRIVATE || (flags & IPC_CREAT) != 0) {
    const long made = get(flags | IPC_EXCL);
    if (made >= 0) record.add_own(kind.resource, made);
    if (made >= 0 || errno != EEXIST || (flags & IPC_EXCL) != 0) return CallResult::of(made);
  }
  const long found = get(flags & ~IPC_CREAT);
  return found < 0 || record.is_own(kind.resource, found) ? CallResult::of(found)
                                                          : CallResult::failure(EACCES);
}

}  // namespace

std::vector<int> ipc_calls() {
  std::vector<int> numbers(ipc_table.size());
  std::ranges::transform(ipc_table, numbers.begin(), &IpcCall::number);
  return numbers;
}

CallResult answer_ipc_call(const Call& call, SharedRecord& record) {
  const IpcCall& kind = *std::ranges::find(ipc_table, call.number(), &IpcCall::number);
  if (kind.flags != no_argument) return get_ipc_object(call, kind, record);
  // The id is in a register, so the caller can't change it after it has been checked.
  const bool asks_for_limits = kind.command != no_argument && call.int_argument(kind.command) == IPC_INFO;
  return asks_for_limits || record.is_own(kind.resource, call.int_argument(0)) ? CallResult::proceed()
                                                                               : CallResult::failure(EINVAL);
}

void remove_own_ipc(const SharedRecord& record) {
  for (const uint64_t id : record.all_own(Resource::shm_segment))
    shmctl(static_cast<int>(id), IPC_RMID, nullptr);
  for (const uint64_t id : record.all_own(Resource::semaphore_set)) semctl(static_cast<int>(id), 0, IPC_RMID);
  for (const uint64_t id : record.all_own(Resource::message_queue))
    msgctl(static_cast<int>(id), IPC_RMID, nullptr);
}

}  // namespace zero::broker
