#pragma once

#include <optional>

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"

// What a run has left for a person to decide. A session has at most one request, and no process waits for it.
namespace zero::approval {

struct Request {
  enum class Kind { command, tool, spec };
  enum class State { pending, approved, denied, withdrawn, expired };

  Kind kind;
  Strings command;  ///< the program's path first
  std::string input;
  std::string tool;
  std::string arguments;  ///< in JSON
  Path spec_file;
  std::string explanation;  ///< what the agent said in the turn that made the call

  /// The session's id, a dot and a random part, so that it never comes to mean a later request.
  std::string id;
  std::string directory;
  std::string job;
  std::string path;  ///< the PATH
  Strings targets;   ///< NAME=VALUE, for the run's variables that say what a command acts on
  Strings flags;     ///< of `zero exec`, with which the session goes on
  os::Time created;
  std::optional<os::Time> expires;

  State state = State::pending;
  std::string note;            ///< from whoever decided
  std::string implementation;  ///< the session that carries out an approved spec

  std::string session() const { return std::string(cut(id, '.').first); }
  std::string spec_id() const { return spec_file.stem(); }
  /// On one line, with nothing invisible in it.
  std::string summary() const;
  /// All that a person needs in order to decide, and how to.
  std::string shown() const;
  /// The command line that goes on with a session under this request's flags.
  std::string command_to_resume(const std::string& session) const;
};

std::string_view name_of(Request::State state);
Json request_json(const Request& request);
/// One that is pending past its time comes back as expired. Throws an Error for what is no request.
Request read_request(const Json& object);

}  // namespace zero::approval
