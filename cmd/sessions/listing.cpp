#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include "base/table.hpp"
#include "base/utf8.hpp"
#include "sessions/verbs.hpp"

namespace zero::cmd::sessions {
namespace {

using Summaries = std::vector<session::Summary>;
using Offspring = std::multimap<std::string_view, const session::Summary*>;

constexpr size_t widest_title = 60;

std::string as_json_array(const Summaries& sessions) {
  std::string text = "[";
  for (const session::Summary& session : sessions)
    text.append(text.size() > 1 ? ",\n  " : "\n  ").append(session.to_json());
  return text += sessions.empty() ? "]\n" : "\n]\n";
}

Exit print_sessions(const Shelf& shelf, const Summaries& sessions) {
  if (shelf.arguments.has("json")) {
    shelf.print(as_json_array(sessions));
    return Exit::done;
  }
  std::vector<Strings> rows{{"id", "updated (UTC)", "status", "job", "workspace", "title"}};
  rows.reserve(sessions.size() + 1);
  for (const session::Summary& session : sessions) {
    std::string updated = session.updated_at.substr(0, 16);
    std::ranges::replace(updated, 'T', ' ');
    const std::string& folder = session.project.empty() ? session.cwd : session.project;
    rows.push_back({session.id, std::move(updated), session.status.empty() ? "-" : session.status,
                    session.job.empty() ? "-" : session.job, folder.substr(folder.rfind('/') + 1),
                    utf8::one_line(session.title, widest_title)});
  }
  if (!sessions.empty()) shelf.print(format_table(std::move(rows)));
  return Exit::done;
}

/// Each session is taken out of `offspring` as it is reached, so a circle in a damaged store ends.
Json branch_from(const session::Summary& session, Offspring& offspring, const std::string& indent,
                 std::string& text) {
  text += concat(indent, session.id, "  ",
                 utf8::one_line(concat(session.kind, " ", session.status), widest_title), "  ",
                 utf8::one_line(session.title, widest_title), "\n");
  Json branch{{"session", json::parse(session.to_json())}};
  while (const auto child = offspring.extract(session.id))
    branch["children"].push_back(branch_from(*child.mapped(), offspring, indent + "  ", text));
  return branch;
}

}  // namespace

Exit list(const Arguments& arguments, const os::Environment& environment) {
  const Shelf shelf(arguments, environment);
  const std::optional<int64_t> limit = arguments.count("limit", 1);
  Summaries sessions = shelf.selected();
  if (limit && *limit < std::ssize(sessions)) sessions.resize(*limit);
  return print_sessions(shelf, sessions);
}

Exit children(const Arguments& arguments, const os::Environment& environment) {
  const Shelf shelf(arguments, environment);
  const std::string id = shelf.named().id;
  Summaries sessions = shelf.store.list();
  std::erase_if(sessions, [&](const session::Summary& session) { return session.parent != id; });
  return print_sessions(shelf, sessions);
}

Exit lineage(const Arguments& arguments, const os::Environment& environment) {
  const Shelf shelf(arguments, environment);
  const Summaries all = shelf.store.list();
  Summaries line{shelf.named()};
  while (!line.front().parent.empty() &&
         std::ranges::find(line, line.front().parent, &session::Summary::id) == line.end()) {
    const auto parent = std::ranges::find(all, line.front().parent, &session::Summary::id);
    if (parent == all.end()) {
      shelf.print_notes(
          {concat("the parent of ", line.front().id, ", ", line.front().parent, ", is no longer stored")});
      break;
    }
    line.insert(line.begin(), *parent);
  }
  return print_sessions(shelf, line);
}

Exit tree(const Arguments& arguments, const os::Environment& environment) {
  const Shelf shelf(arguments, environment);
  const session::Summary top = shelf.named();
  const Summaries all = shelf.store.list();
  Offspring offspring;
  for (auto session = all.rbegin(); session != all.rend(); ++session) {
    if (!session->parent.empty() && session->id != top.id) offspring.emplace(session->parent, &*session);
  }
  std::string text;
  const Json json = branch_from(top, offspring, "", text);
  shelf.report(json, text);
  return Exit::done;
}

}  // namespace zero::cmd::sessions
