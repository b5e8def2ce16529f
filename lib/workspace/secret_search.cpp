#include "workspace/secret_search.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "os/temp_places.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/secret_names.hpp"

namespace zero::workspace {
namespace {

/// Where servers keep applications and settings, each with the depth that is searched before a command names
/// it.
constexpr std::array<std::pair<const char*, uint32_t>, 6> service_directories{
    {{"/srv", 4}, {"/var/www", 4}, {"/app", 4}, {"/opt", 3}, {"/etc", 3}, {"/usr/local/etc", 3}}};
/// These hold what the kernel makes up, what packages install, and public certificates.
constexpr std::array system_directories{"/proc", "/sys",  "/dev",           "/usr",
                                        "/nix",  "/snap", "/etc/ssl/certs", "/etc/pki/ca-trust"};

std::string_view path_from(const Path& top, const Path& path) {
  return std::string_view(path.native())
      .substr(std::min(path.native().size(), top == "/" ? 1 : top.native().size() + 1));
}

bool is_owned_by_us(const Path& path) {
  os::Stat status{};
  return lstat(path.c_str(), &status) == 0 && status.st_uid == geteuid();
}

}  // namespace

SecretSearch::SecretSearch(const config::Directories& directories, const PathSet& listed,
                           const std::set<Path>& skipped)
    : home_(directories.home.empty() ? Path() : followed(directories.home)),
      caches_(directories.data.empty() ? Path() : directories.data / "cache/secrets"),
      listed_(listed),
      skipped_(skipped) {}

void SecretSearch::add_root(const Path& root) {
  add_tree(root, Kind::root, any_depth);
}

void SecretSearch::add_host() {
  if (home_.has_relative_path()) add_tree(home_, Kind::home, any_depth);
  if (geteuid() == 0)
    add_tree(followed("/home"), Kind::other, any_depth);  // root's commands can read all of it
  for (const auto& [directory, depth] : service_directories)
    add_tree(followed(directory), Kind::other, depth);
}

bool SecretSearch::add_directory(const Path& directory, uint32_t depth) {
  bool is_covered = false;
  for (Tree& tree : trees_) {
    const Path& top = tree.index.root();
    const bool is_inside = is_within(directory, top);
    const bool is_in_dependency = is_inside && is_in_dependency_directory(top, path_from(top, directory));
    if (is_inside && tree.kind == Kind::root && !is_in_dependency) return false;
    if (is_inside || (depth > 0 && is_within(top, directory))) tree.due = os::Deadline::after(0ms);
    is_covered |= is_inside && (tree.kind == Kind::root || (tree.kind == Kind::home && !is_in_dependency &&
                                                            !is_within(directory, home_ / ".cache")));
  }
  if (!is_covered) add_tree(directory, Kind::other, depth);
  return true;
}

void SecretSearch::add_tree(const Path& path, Kind kind, uint32_t depth) {
  for (Tree& tree : trees_) {
    if (tree.index.root() != path || (kind == Kind::credentials) != (tree.kind == Kind::credentials))
      continue;
    tree.depth = std::max(tree.depth, depth);
    return;
  }
  const auto holds_it = [&](const Path& skipped) { return is_within(path, skipped); };
  const bool is_made_up = std::ranges::any_of(std::array{"/proc", "/sys", "/dev"}, holds_it);
  if (std::error_code absent; is_made_up || !std::filesystem::is_directory(path, absent) ||
                              (kind != Kind::root && std::ranges::any_of(skipped_, holds_it))) {
    return;
  }
  const std::string key =
      concat(path, '\0', static_cast<int>(kind), listed_.key(), '\0', secret_names_digest());
  const Path cache = caches_.empty() || depth == 0 ? Path() : caches_ / sha256_hex(key).substr(0, 24);
  trees_.push_back({kind, depth, DirectoryIndex(path, cache, notable_in(path, kind))});
}

DirectoryIndex::IsNotable SecretSearch::notable_in(const Path& top, Kind kind) const {
  struct Place {
    Path path;
    std::string name;
    bool is_credentials;
    bool is_dependency;
  };
  return [this, top, kind, place = Place()](const Path& directory, std::string_view name,
                                            os::EntryType type) mutable {
    if (place.path.native() != directory.native()) {
      const std::string_view names = kind == Kind::root ? path_from(top, directory) : directory.native();
      place = {directory, directory.filename(),
               kind == Kind::credentials || is_in_credential_directory(names),
               kind == Kind::root && is_in_dependency_directory(top, names)};
    }
    if (place.is_credentials || (kind == Kind::root && name == ".git")) return true;
    if (type == os::EntryType::directory) return false;
    if (kind == Kind::root && (name == "HEAD" || (!place.is_dependency && is_package_manifest(name))))
      return true;
    if (type == os::EntryType::link && (name == ".config" || is_credential_directory(place.name, name)))
      return true;
    return is_candidate_name(place.name, name) || (!listed_.empty() && listed_.contains(directory / name));
  };
}

DirectoryIndex::Enters SecretSearch::whole_of(const Tree& tree) const {
  const Path& top = tree.index.root();
  std::set<std::string, std::less<>> left_out;
  const auto leave_out = [&](const Path& path) {
    if (path != top && is_within(path, top)) left_out.emplace(path_from(top, path));
  };
  std::ranges::for_each(skipped_, leave_out);
  std::ranges::for_each(system_directories, leave_out);
  for (const Tree& other : trees_) {
    if (other.kind == Kind::root || (other.kind == Kind::home && tree.kind != Kind::root))
      leave_out(other.index.root());
  }
  return [&tree, left_out = std::move(left_out)](const IndexedDirectory& directory) {
    if (directory.depth > tree.depth || left_out.contains(directory.path)) return false;
    if (tree.kind == Kind::root) return true;
    // A tool may keep its token at the top of its cache, as Hugging Face does, but not deeper.
    const std::string_view path = directory.path;
    const bool is_deep_in_cache = directory.depth == 3 && path.starts_with(".cache/");
    const bool is_a_runs_own = directory.name().starts_with(os::run_directory_prefix);
    return !is_deep_in_cache && !is_a_runs_own && directory.name() != ".git" &&
           !is_dependency_directory(tree.index.root(), path);
  };
}

DirectoryIndex::Enters SecretSearch::core_of(const Tree& tree) const {
  return [&tree, is_in_whole = whole_of(tree)](const IndexedDirectory& directory) {
    if (!is_in_whole(directory)) return false;
    if (tree.kind != Kind::root) return directory.depth <= (directory.parent_name() == ".config" ? 2 : 1);
    return !(directory.name() == "objects" && directory.parent_name() == ".git") &&
           !is_dependency_directory(tree.index.root(), directory.path);
  };
}

void SecretSearch::refresh(bool whole_roots) {
  bool has_changed = false;
  for (Tree& tree : trees_) {
    if (tree.due.passed() || (whole_roots && tree.kind == Kind::root)) {
      const auto start = std::chrono::steady_clock::now();
      has_changed |= tree.index.refresh(whole_of(tree));
      // A first listing takes far longer than a check, so its time doesn't decide when the next check is due.
      const auto took = std::chrono::duration_cast<Duration>(20 * (std::chrono::steady_clock::now() - start));
      tree.due = os::Deadline::after(std::min<Duration>(took, 2s));
    } else if (tree.kind != Kind::other) {
      has_changed |= tree.index.refresh(core_of(tree));
    }
  }
  if (!has_changed) return;
  const size_t trees_searched = trees_.size();
  result_ = {};
  for (const Tree& tree : trees_)
    tree.index.visit(whole_of(tree), [&](const IndexedDirectory& directory) { collect(tree, directory); });
  if (trees_.size() > trees_searched) refresh(false);
}

void SecretSearch::collect(const Tree& tree, const IndexedDirectory& directory) {
  if (directory.notable.empty() && !directory.is_denied) return;
  const Path path = tree.index.path_of(directory);
  // A command may have removed our access to keep us out, and could restore it, since it owns the directory.
  if (directory.is_denied && directory.depth > 0 && is_owned_by_us(path)) result_.unsearched.insert(path);
  const std::string_view names = tree.kind == Kind::root ? directory.path : path.native();
  const bool is_credentials = tree.kind == Kind::credentials || is_in_credential_directory(names);
  // Cloud tools fill these with thousands of logs and caches in formats of their own, among them tokens. A
  // project's directory of the same name holds manifests and pipelines instead.
  const bool closes_subdirectories =
      (tree.kind != Kind::root || is_within(home_, tree.index.root())) &&
      is_credential_directory(path.parent_path().filename().native(), path.filename().native()) &&
      path.filename() != ".ssh";
  for (const auto& [name, type] : directory.notable) {
    const Path entry = path / name;
    if (tree.kind == Kind::root && name == ".git") result_.checkouts.insert(path);
    if (tree.kind == Kind::root && name == "HEAD") result_.git_directories.insert(path);
    if (is_package_manifest(name)) result_.package_manifests.insert(name);
    const bool is_candidate =
        is_credentials || is_candidate_name(path.filename().native(), name) || listed_.contains(entry);
    if (type == os::EntryType::link) {
      collect_link(entry, is_candidate,
                   is_credentials || is_credential_directory(path.filename().native(), name));
    } else if (type == os::EntryType::directory) {
      if (closes_subdirectories) result_.unsearched.insert(entry);
    } else if (is_candidate) {
      result_.candidates[entry] = entry;
    }
  }
}

void SecretSearch::collect_link(const Path& link, bool is_candidate, bool is_credentials) {
  std::error_code dangling;
  const Path target = std::filesystem::canonical(link, dangling);
  if (dangling) return;
  if (!std::filesystem::is_directory(target, dangling)) {
    if (is_candidate) result_.candidates.emplace(target, link);
    return;
  }
  // A link such as ".ssh -> ." must not make a candidate of every file in the workspace.
  const auto lies_in_target = [&](const Tree& tree) {
    return tree.kind <= Kind::home && is_within(tree.index.root(), target);
  };
  if (is_credentials && std::ranges::none_of(trees_, lies_in_target)) add_credentials(target);
  if (link.filename() != ".config" || access(target.c_str(), R_OK) != 0) return;
  for (const os::DirectoryEntry& entry : os::list_directory(target)) {
    if (is_credential_directory(".config", entry.name)) collect_link(target / entry.name, false, true);
  }
}

std::vector<Path> SecretSearch::find_links(const std::set<os::FileId>& ids) const {
  std::vector<Path> links;
  for (const Tree& tree : trees_)
    std::ranges::move(tree.index.find_links(whole_of(tree), ids), std::back_inserter(links));
  return links;
}

}  // namespace zero::workspace
