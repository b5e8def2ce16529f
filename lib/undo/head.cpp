#include "undo/head.hpp"

#include <nlohmann/json.hpp>
#include "base/error.hpp"
#include "os/append_log.hpp"
#include "shell/spelling.hpp"
#include "undo/state.hpp"
#include "workspace/git_layout.hpp"

namespace zero::undo {
namespace {

constexpr std::string_view symbolic_mark = "ref: ";

/// An agent can write these files, and what they hold ends up in a command for the user.
std::string commit_id_in(std::string_view text) {
  const bool is_id =
      (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == npos;
  return std::string(is_id ? text : "");
}

std::string commit_of(const Path& common, const std::string& branch) {
  if (const std::optional<std::string> loose = os::read_small_file(common / branch, KiB))
    return commit_id_in(trim(*loose));
  os::LogReader packed(common / "packed-refs");
  while (const std::optional<std::string_view> line = packed.next()) {
    if (const auto [id, name] = cut(trim(*line), ' '); name == branch) return commit_id_in(id);
  }
  return "";
}

}  // namespace

Head Head::of(const Path& checkout) {
  try {
    const Path git = workspace::git_directory_of(checkout);
    const std::string text(trim(os::read_small_file(git / "HEAD", 4 * KiB).value_or("")));
    if (!text.starts_with(concat(symbolic_mark, "refs/"))) return {checkout, "", commit_id_in(text)};
    const std::string branch = text.substr(symbolic_mark.size());
    return {checkout, branch, commit_of(workspace::common_directory_of(git), branch)};
  } catch (const Error&) {
    return {checkout};
  }
}

std::string Head::command_to_restore(const Head& now) const {
  const std::string git = concat("git -C ", shell::quoted(checkout.native()), " ");
  std::string command;
  if (branch != now.branch) {
    command = branch.empty() ? concat(git, "update-ref --no-deref HEAD ", commit, " && ")
                             : concat(git, "symbolic-ref HEAD ", shell::quoted(branch), " && ");
  }
  return command + (commit.empty() ? concat(git, "update-ref -d HEAD && ", git, "read-tree --empty")
                                   : concat(git, "reset -q ", commit));
}

Json Head::to_json() const {
  return {{"checkout", storable(checkout)}, {"branch", storable(branch)}, {"commit", commit}};
}

Head Head::from_json(const Json& stored) {
  return {from_storable(json::text(stored, "checkout")), from_storable(json::text(stored, "branch")),
          commit_id_in(json::text(stored, "commit"))};
}

}  // namespace zero::undo
