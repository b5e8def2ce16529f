#pragma once

#include "base/json.hpp"
#include "child/flags.hpp"
#include "command.hpp"
#include "daemon/client.hpp"

namespace zero::cmd::daemon_verbs {

using Verb = Exit(const Arguments& arguments, const os::Environment& environment);

Verb start_daemon, stop_daemon, serve_remote;
Verb daemon_status, queue_run, attach_to_run, cancel_run, fetch_patch, make_link;

std::string required(const Arguments& arguments, std::string_view option);
/// Absolute, or empty.
Path path_given(const Arguments& arguments, std::string_view option);
/// Throws for one that a queued run can't have.
child::Flags exec_flags_in(const Arguments& arguments);
std::optional<Json> status_if_up(const daemon::DaemonClient& client);
Exit print_reply(const Arguments& arguments, const Json& json, const std::string& text);

}  // namespace zero::cmd::daemon_verbs
