#pragma once

#include "broker/call.hpp"
#include "broker/shared_record.hpp"
#include "os/file.hpp"

// Without namespaces, a command's own files in /dev/shm, its own terminals and the memory of a process that
// it debugs lie among the host's, and Landlock can only open a directory whole. So Landlock keeps those
// closed, and the supervisor opens a command's own for it. Any other call goes on to Landlock.
namespace zero::broker {

CallResult open_own_file(const Call& call, SharedRecord& record);
/// link and unlink, with which the C library names a semaphore.
CallResult link_own_file(const Call& call, SharedRecord& record);
CallResult unlink_own_file(const Call& call, SharedRecord& record);
/// The ioctls that unlock a new terminal and open its other side.
CallResult control_own_terminal(const Call& call, SharedRecord& record);

bool is_own_shm_file(const os::Stat& status, SharedRecord& record);
/// Removes what the run's commands left in /dev/shm.
void remove_own_shm_files(SharedRecord& record);

}  // namespace zero::broker
