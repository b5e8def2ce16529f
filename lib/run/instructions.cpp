#include "run/instructions.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "workspace/resolve.hpp"

#include <algorithm>

namespace zero::run {
namespace {

constexpr size_t max_shown = 32 * KiB;
constexpr size_t max_read = MiB;

class Instructions {
 public:
  Instructions(workspace::Workspace& workspace, const config::Warn& warn)
      : workspace_(workspace), warn_(warn) {}

  /// A repository's file may be a link to anything, so it is read through the boundary like any other.
  void add_from_workspace(const std::string& name) {
    if (!is_there(workspace_.directory() / name)) return;
    add(name, [&]() -> std::optional<std::string> {
      const workspace::Location location = workspace_.locate(name, workspace::Access::read);
      // Tools may read further, but a checkout must not put the user's other files in every prompt.
      const auto holds_it = [&](const workspace::Root& root) { return is_within(location.path, root.path); };
      if (std::ranges::none_of(workspace_.roots(), holds_it))
        throw Error("it is a link outside the workspace");
      if (!seen_.insert(location.path).second) return std::nullopt;
      const workspace::OpenFile file = workspace_.open(location);
      return os::read_at(file.fd, 0, std::min<size_t>(file.status.st_size, max_read), name);
    });
  }

  /// Above the workspace there is no boundary to ask, so only a plain file will do.
  void add_from_above(const Path& path) {
    if (!is_there(path)) return;
    add(path, [&] {
      if (std::filesystem::is_symlink(path)) throw Error("it is a link outside the workspace");
      return os::read_small_file(path, max_read);
    });
  }

  void add_users(const Path& path) {
    if (is_there(path)) add(path, [&] { return os::read_small_file(path, max_read); });
  }

  std::string text() const { return join(sections_, "\n\n"); }

 private:
  static bool is_there(const Path& path) {
    std::error_code absent;
    return std::filesystem::exists(std::filesystem::symlink_status(path, absent));
  }

  void add(const std::string& name, const std::function<std::optional<std::string>()>& read) {
    std::string content;
    try {
      content = replace_all(utf8::without_bom(read().value_or("")), "\r\n", "\n");
      if (contains(content, std::string_view("\0", 1))) throw Error("it is not text in UTF-8");
      content = utf8::escaped(content);
    } catch (const Error& error) {
      return warn_(concat("leaving out ", name, ": ", error.what()));
    }
    if (content.size() > max_shown) {
      warn_(concat(name, " is over ", max_shown / KiB, " KiB, so the model is given its start"));
      const std::string_view start = utf8::head(content, max_shown);
      content =
          concat(start.substr(0, start.find_last_of(" \n")), "\n[truncated: read the file for the rest]");
    }
    if (!trim(content).empty()) sections_.push_back(concat("Instructions from ", name, ":\n", trim(content)));
  }

  workspace::Workspace& workspace_;
  const config::Warn& warn_;
  std::set<Path> seen_;
  Strings sections_;
};

}  // namespace

std::string load_instructions(workspace::Workspace& workspace, const Path& config_directory,
                              const config::Warn& warn) {
  Instructions instructions(workspace, warn);
  if (!config_directory.empty()) instructions.add_users(config_directory / "ZERO.md");
  Path above = workspace::checkout_top(workspace.directory()).value_or(workspace.directory());
  for (const std::string& name : split(workspace.directory().native().substr(above.native().size()), "/")) {
    instructions.add_from_above(above / "AGENTS.md");
    above /= name;
  }
  for (const char* name : {"AGENTS.md", "ZERO.md", ".zero/AGENTS.md"}) instructions.add_from_workspace(name);
  return instructions.text();
}

}  // namespace zero::run
