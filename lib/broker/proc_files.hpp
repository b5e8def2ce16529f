#pragma once

#include "broker/call.hpp"
#include "broker/rights.hpp"

// Linux lets everyone read any process's arguments, and Landlock can only open /proc whole. So Landlock keeps
// it closed, and the supervisor opens its files for the command. A name that is missed here, or that another
// thread changes meanwhile, goes on to Landlock and is refused.
namespace zero::broker {

/// For an open that only reads. It gives the host's files, those of the command's own processes, and those of
/// other processes that everyone may read, with a masked copy in place of `cmdline`.
CallResult open_proc_file(const Call& call, const SupervisorRights& powers);

}  // namespace zero::broker
