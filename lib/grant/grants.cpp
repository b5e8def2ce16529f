#include "grant/grants.hpp"

#include <algorithm>

#include "os/file.hpp"

namespace zero::grant {
namespace {

/// Each link on the way counts, since the agent could point one that it can write elsewhere.
bool leads_through(const Path& path, const std::vector<Path>& directories, int links_left = 40) {
  Path reached;
  for (const Path& name : path) {
    reached = (reached / name).lexically_normal();
    if (std::ranges::any_of(directories,
                            [&](const Path& directory) { return is_within(reached, directory); }))
      return true;
    std::error_code no_link;
    const Path target = std::filesystem::read_symlink(reached, no_link);
    if (no_link) continue;
    if (links_left == 0 || leads_through(reached.parent_path() / target, directories, links_left - 1))
      return true;
    reached = std::filesystem::weakly_canonical(reached, no_link);
  }
  return false;
}

}  // namespace

std::string Grants::safe_path() const {
  Strings directories =
      split(users_path + ":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", ":");
  std::erase_if(directories, [&](const std::string& one) {
    return !one.starts_with('/') || leads_through(one, writable);
  });
  return join(directories, ":");
}

Path Grants::find_program(const std::string& program) const {
  for (const std::string& directory : program.starts_with('/') ? Strings{"/"} : split(safe_path(), ":")) {
    Path path = Path(directory) / program;
    if (os::is_executable(path) && !leads_through(path, writable)) return path;
  }
  return {};
}

Strings Grants::missing_programs() const {
  Strings missing;
  for (const auto* rules : {&allow_run, &ask_run}) {
    for (const RunRule& rule : *rules) {
      if (find_program(rule.program()).empty() && std::ranges::count(missing, rule.program()) == 0)
        missing.push_back(rule.program());
    }
  }
  return missing;
}

bool Grants::allows_host(std::string_view host, uint16_t port) const {
  return std::ranges::any_of(hosts, [&](const HostRule& rule) { return rule.matches(host, port); });
}

}  // namespace zero::grant
