#include "approval/store.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "os/atomic_file.hpp"
#include "os/random.hpp"

namespace zero::approval {
namespace {

constexpr const char* file_name = "approval.json";

std::optional<Request> read_from(const Path& directory) {
  const std::optional<std::string> text = os::read_small_file(directory / file_name, 64 * MiB);
  try {
    return text ? std::optional(read_request(json::parse(*text))) : std::nullopt;
  } catch (const Error& error) {
    throw Error(concat(directory / file_name, ": ", error.what()));
  }
}

void save(const session::Log& log, const Request& request) {
  os::write_private_file(log.directory() / file_name, json::pretty(request_json(request)) + '\n');
}

Request matching(std::optional<Request> latest, const std::string& name) {
  if (!latest)
    throw Error(Exit::usage, concat("the session ", cut(name, '.').first,
                                    " has asked for no approval; see zero approvals"));
  if (contains(name, ".") && latest->id != name)
    throw Error(Exit::usage, concat(name, " is not that session's latest request; see zero approvals show ",
                                    latest->session()));
  return std::move(*latest);
}

/// One that is decided counts too, so that a repeated `approve last` never comes to mean an older request.
Request last_request(const session::Store& store, std::optional<Request::Kind> kind) {
  std::optional<Request> found;
  store.visit([&](const session::Summary& summary) {
    found = request_of(store, summary.id);
    if (found && kind && found->kind != *kind) found.reset();
    return !found;
  });
  if (!found) throw Error(Exit::usage, "no session has asked for approval yet");
  return std::move(*found);
}

}  // namespace

std::optional<Request> request_of(const session::Store& store, const std::string& session) {
  return read_from(store.directory_of(session));
}

Request find_request(const session::Store& store, const std::string& name,
                     std::optional<Request::Kind> kind) {
  if (name == "last") return last_request(store, kind);
  return matching(request_of(store, store.resolve(std::string(cut(name, '.').first))), name);
}

std::vector<Request> open_requests(const session::Store& store,
                                   const std::function<void(const std::string&)>& warn) {
  std::vector<Request> requests;
  store.visit([&](const session::Summary& summary) {
    try {
      if (auto request = summary.status == "waiting" ? request_of(store, summary.id) : std::nullopt)
        requests.push_back(std::move(*request));
    } catch (const Error& error) {
      warn(error.what());
    }
    return true;
  });
  return requests;
}

void submit(session::Log& log, Request& request) {
  request.id = concat(log.id(), ".", os::random_hex(6));
  save(log, request);
  log.append("approval_request", {{"id", request.id}});
}

void require_pending(const Request& request) {
  if (request.state == Request::State::pending) return;
  if (request.state == Request::State::expired) {
    throw Error(Exit::usage, concat("the request has expired; to have the agent look again, run: ",
                                    request.command_to_resume(request.session())));
  }
  throw Error(Exit::usage,
              concat("the request was ", name_of(request.state), " already",
                     request.implementation.empty()
                         ? ""
                         : "; this carries it out: " + request.command_to_resume(request.implementation)));
}

Request decide(session::Log& log, const std::string& id, Request::State state, const std::string& note,
               const std::string& implementation) {
  Request request = matching(read_from(log.directory()), id);
  require_pending(request);
  request.state = state;
  request.note = note;
  request.implementation = implementation;
  save(log, request);
  log.append("approval_decision", {{"id", request.id}, {"status", name_of(state)}});
  return request;
}

}  // namespace zero::approval
