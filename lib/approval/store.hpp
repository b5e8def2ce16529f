#pragma once

#include "approval/request.hpp"
#include "session/log.hpp"

// A request is a file in its session's directory. It changes only under that session's lock.
namespace zero::approval {

/// The latest of a session, if it ever made one.
std::optional<Request> request_of(const session::Store& store, const std::string& session);
/// By its own id, or by whatever names its session. "last" is the latest session that has a request, of this
/// kind if one is given. If there is none, that is an Error (Exit::usage).
Request find_request(const session::Store& store, const std::string& name,
                     std::optional<Request::Kind> kind = {});
/// Those of the sessions that have not run since they made them, newest first.
std::vector<Request> open_requests(const session::Store& store,
                                   const std::function<void(const std::string&)>& warn);

/// Gives it its id.
void submit(session::Log& log, Request& request);
/// Throws an Error (Exit::usage) unless the request is pending, and still that session's latest.
Request decide(session::Log& log, const std::string& id, Request::State state, const std::string& note = "",
               const std::string& implementation = "");
/// The same check, for a request that was just read.
void require_pending(const Request& request);

}  // namespace zero::approval
