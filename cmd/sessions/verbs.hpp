#pragma once

#include "command.hpp"
#include "config/directories.hpp"
#include "mask/masker.hpp"
#include "session/store.hpp"

namespace zero::cmd::sessions {

Exit list(const Arguments& arguments, const os::Environment& environment);
Exit children(const Arguments& arguments, const os::Environment& environment);
Exit lineage(const Arguments& arguments, const os::Environment& environment);
Exit tree(const Arguments& arguments, const os::Environment& environment);
Exit show(const Arguments& arguments, const os::Environment& environment);
Exit search(const Arguments& arguments, const os::Environment& environment);
Exit export_session(const Arguments& arguments, const os::Environment& environment);
Exit compact_plan(const Arguments& arguments, const os::Environment& environment);
Exit diff(const Arguments& arguments, const os::Environment& environment);
Exit rewind(const Arguments& arguments, const os::Environment& environment);
Exit rewind_plan(const Arguments& arguments, const os::Environment& environment);
Exit remove(const Arguments& arguments, const os::Environment& environment);
Exit prune(const Arguments& arguments, const os::Environment& environment);
Exit check(const Arguments& arguments, const os::Environment& environment);

/// What every verb starts from. The Go program's logs may hold secrets, so all that is printed is masked.
struct SessionAccess {
  SessionAccess(const Arguments& given, const os::Environment& given_environment);

  /// The session that the first operand names.
  session::Summary named() const;
  /// Those that the filter options select, newest first.
  void visit_selected(const std::function<void(const session::Summary&)>& take) const;
  /// Learns the secrets of the config and of the session's workspace, before its content is printed.
  void learn_secrets_of(const session::Summary& session);

  void print(std::string_view text) const;
  void print_notes(const Strings& notes) const;
  /// The JSON with --json, and else the text.
  void report(const Json& json, std::string_view text) const;

  const Arguments& arguments;
  const os::Environment& environment;
  config::Directories directories;
  session::Store store;
  mask::Masker masker;
};

/// How the Go program's plans refer to a record.
Json reference_to(const std::string& session_id, const session::Record& record);

}  // namespace zero::cmd::sessions
