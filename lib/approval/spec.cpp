#include "approval/spec.hpp"

#include <fcntl.h>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "os/atomic_file.hpp"
#include "session/history.hpp"
#include "session/message_json.hpp"

namespace zero::approval {
namespace {

constexpr size_t longest_slug = 60;

std::string slug_of(std::string_view title) {
  std::string spaced;
  for (const char c : lowercase(title)) spaced += ascii::is_alnum(c) ? c : ' ';
  const std::string slug = join(split(join(split(spaced, " "), " ").substr(0, longest_slug), " "), "-");
  return slug.empty() ? "spec" : slug;
}

/// A checkout may hold links, and none of them is followed.
os::Fd open_specs(const Path& workspace, bool makes_it) {
  os::Fd directory(open(workspace.c_str(), O_PATH | O_CLOEXEC));
  for (const char* name : {".zero", "specs"}) {
    if (makes_it) mkdirat(directory.get(), name, ACCESSPERMS);
    directory = os::Fd(openat(directory.get(), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!directory) throw SystemError(concat("cannot open ", workspace / ".zero/specs"));
  }
  return directory;
}

}  // namespace

Path write_spec(const Path& workspace, std::string_view title, std::string_view plan) {
  const std::string stem = os::format_time(os::now(), "%F-") + slug_of(title);
  for (int number = 1;; ++number) {
    const std::string name = concat(stem, number == 1 ? "" : concat("-", number), ".md");
    if (os::AtomicFile(open_specs(workspace, true), name, concat(trim(plan), "\n"), 0644).commit_if_absent())
      return workspace / ".zero/specs" / name;
  }
}

std::string read_spec(const Path& file) {
  const os::Fd directory = open_specs(file.parent_path().parent_path().parent_path(), false);
  const os::Fd spec(
      openat(directory.get(), file.filename().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!spec) throw SystemError(concat("cannot read ", file));
  if (!S_ISREG(os::status_of(spec).st_mode)) throw Error(concat(file, " is not a regular file"));
  std::string text =
      replace_all(utf8::without_bom(os::read_all(spec.get(), MiB, file.native())), "\r\n", "\n");
  if (!utf8::is_valid(text) || text.find('\0') != npos) throw Error(concat(file, " is not text in UTF-8"));
  if (trim(text).empty()) throw Error(concat(file, " is empty"));
  return text;
}

Request approve_spec(const session::Store& store, const Request& request, const std::string& comment) {
  // Another comment would come too late, and must not be dropped in silence.
  if (request.state == Request::State::approved && (comment.empty() || comment == request.note))
    return request;
  require_pending(request);
  session::Log draft(store, request.session());
  const session::History history = session::read_history(draft.directory());
  const UserMessage task{concat("Carry out this spec, which has been approved. It is ", request.spec_file,
                                ", from the session ", request.session(), ".",
                                comment.empty() ? "" : "\n\nIts reviewer adds: ", comment, "\n\n",
                                read_spec(request.spec_file))};
  Json start{{"version", session::format_version},
             {"kind", "spec-impl"},
             {"title", draft.summary().title},
             {"parentSessionId", draft.id()}};
  for (const char* label : {"cwd", "project", "job", "untrustedInput"}) {
    if (history.last_start.contains(label)) start[label] = history.last_start.at(label);
  }
  session::Log log(store, session::new_id());
  log.append("run_start", std::move(start));
  log.append("message", session::payload_of(task));
  log.append("run_end", {{"status", "incomplete"},
                         {"exitCode", static_cast<int>(Exit::incomplete)},
                         {"reason", "it has yet to be run"}});
  log.sync();
  return decide(draft, request.id, Request::State::approved, comment, log.id());
}

}  // namespace zero::approval
