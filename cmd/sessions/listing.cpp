#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "sessions/verbs.hpp"

namespace zero::cmd::sessions {
namespace {

using Summaries = std::vector<session::Summary>;
using ChildSessions = std::multimap<std::string_view, const session::Summary*>;

constexpr uint16_t widest_title = 60;

class SessionTable {
 public:
  explicit SessionTable(const SessionAccess& access)
      : access_(access), as_json_(access.arguments.has("json")) {
    for (const char* heading : {"id", "updated (UTC)", "status", "job", "workspace", "title"})
      columns_.add(heading);
    columns_.end_row();
  }

  void add(const session::Summary& session) {
    as_json_ ? add_json(session) : add_row(session);
    empty_ = false;
  }

  void print() {
    if (as_json_) return access_.print(json_ += empty_ ? "[]\n" : "\n]\n");
    if (!empty_) columns_.write([this](std::string_view piece) { access_.print(piece); });
  }

 private:
  void add_json(const session::Summary& session) {
    json_.append(empty_ ? "[\n  " : ",\n  ").append(session.to_json());
  }

  void add_row(const session::Summary& session) {
    std::ranges::replace(minute_.assign(session.updated_at, 0, 16), 'T', ' ');
    const std::string_view directory = session.project.empty() ? session.cwd : session.project;
    for (const std::string_view cell : std::initializer_list<std::string_view>{
             session.id, minute_, session.status, session.job, directory.substr(directory.rfind('/') + 1)}) {
      columns_.add(cell.empty() ? "-" : cell);
    }
    // A cut may leave part of a secret, which the masker would not recognise.
    const std::string title = session.shown_title();
    const bool is_whole = utf8::is_plain_line(title, widest_title);
    is_whole ? columns_.add(title) : columns_.add(access_.masker.mask(title), widest_title);
    columns_.end_row();
  }

  const SessionAccess& access_;
  bool as_json_;
  bool empty_ = true;
  std::string json_;
  std::string minute_;
  Columns columns_;
};

Exit print_sessions(const SessionAccess& access, const Summaries& sessions) {
  SessionTable listing(access);
  for (const session::Summary& session : sessions) listing.add(session);
  listing.print();
  return Exit::done;
}

/// Each session is removed from `children` when it is reached, so a cycle in a damaged store can't loop for
/// ever.
Json branch_from(const SessionAccess& access, const session::Summary& session, ChildSessions& children,
                 const std::string& indent, std::string& text) {
  text += concat(indent, session.id, "  ",
                 utf8::one_line(concat(session.kind, " ", session.status), widest_title), "  ",
                 utf8::one_line(access.masker.mask(session.shown_title()), widest_title), "\n");
  Json branch{{"session", json::parse(session.to_json())}};
  while (const auto child = children.extract(session.id))
    branch["children"].push_back(branch_from(access, *child.mapped(), children, indent + "  ", text));
  return branch;
}

}  // namespace

Exit list(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  SessionTable listing(access);
  access.visit_selected([&](const session::Summary& session) { listing.add(session); });
  listing.print();
  return Exit::done;
}

Exit children(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  const std::string id = access.named().id;
  Summaries sessions = access.store.list();
  std::erase_if(sessions, [&](const session::Summary& session) { return session.parent != id; });
  return print_sessions(access, sessions);
}

Exit lineage(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  const Summaries all = access.store.list();
  Summaries line{access.named()};
  while (!line.front().parent.empty() &&
         std::ranges::find(line, line.front().parent, &session::Summary::id) == line.end()) {
    const auto parent = std::ranges::find(all, line.front().parent, &session::Summary::id);
    if (parent == all.end()) {
      access.print_notes(
          {concat("the parent of ", line.front().id, ", ", line.front().parent, ", is no longer stored")});
      break;
    }
    line.insert(line.begin(), *parent);
  }
  return print_sessions(access, line);
}

Exit tree(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  const session::Summary top = access.named();
  const Summaries all = access.store.list();
  ChildSessions children;
  for (auto session = all.rbegin(); session != all.rend(); ++session) {
    if (!session->parent.empty() && session->id != top.id) children.emplace(session->parent, &*session);
  }
  std::string text;
  const Json json = branch_from(access, top, children, "", text);
  access.report(json, text);
  return Exit::done;
}

}  // namespace zero::cmd::sessions
