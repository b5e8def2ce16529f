#include "workspace/secrets.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "mask/masker.hpp"
#include "mask/stand_in.hpp"
#include "os/coroutine.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"
#include "workspace/secret_search.hpp"
#include "workspace/verdicts.hpp"

namespace zero::workspace {
namespace {

/// How deep a directory is searched for a command that only names it, as in `cd /data && cat app/.env`.
constexpr uint32_t shallow_depth = 3;

os::Stat status_at(const Path& path) {
  os::Stat status{};
  lstat(path.c_str(), &status);
  return status;
}

std::vector<Path> own_directories_in(const config::Directories& directories) {
  std::vector<Path> found;
  for (const Path& own : {directories.config, directories.data}) {
    if (!own.empty()) found.push_back(followed(own));
  }
  return found;
}

}  // namespace

const Path* HiddenPaths::closed_around(const Path& path) const {
  const auto holds_it = [&](const Path& outer) { return is_within(path, outer); };
  const auto found = std::ranges::find_if(closed, holds_it);
  return found == closed.end() || std::ranges::any_of(opened, holds_it) ? nullptr : &*found;
}

class Secrets::Inventory {
 public:
  Inventory(const Secrets& owner, const Bounds& bounds, std::vector<Path> roots, size_t writable_roots,
            const config::Directories& directories, mask::Masker* masker)
      : allowed(bounds.allowed_secrets, roots.front(), owner.home_),
        listed(bounds.listed_secrets, roots.front(), owner.home_),
        search(directories, listed, always_closed_),
        verdicts({roots, writable_roots, allowed, listed,
                  directories.data.empty() ? Path() : directories.data / "cache/secrets", masker}),
        owner_(owner),
        bounds_(bounds),
        roots_(std::move(roots)),
        masker_(masker) {}

  /// Notes the places that are always closed or searched.
  void start() {
    if (has_started_) return;
    std::vector<Path> closed = bounds_.covers_host ? host_secrets() : std::vector<Path>();
    std::erase_if(closed,
                  [&](const Path& path) { return followed(path) == followed(owner_.home_ / ".ssh"); });
    for (const Path& path : closed) close(followed(path), false);
    for (const Path& path : bounds_.credentials) close(followed(std::filesystem::absolute(path)), true);
    for (const Path& path : owner_.own_directories_) close(path, true);
    for (const Path& root : roots_) {
      search.add_root(root);
      // Only the workspace itself may lie among credentials and be ordinary.
      if (!is_within(root, roots_.front()) && is_in_credential_directory(root.native()))
        search.add_credentials(root);
    }
    if (bounds_.covers_host) search.add_host();
    for (const PathSet* paths : {&listed, &allowed}) {
      for (const Path& path : paths->expanded()) {
        if (S_ISDIR(status_at(path).st_mode)) {
          search.add_directory(path, SecretSearch::any_depth);
        } else if (paths == &listed || allowed.names(path) || is_candidate_path(path.native())) {
          named[path] = path;
        }
      }
    }
    has_started_ = true;
  }

  void update(SecretAuthor author = SecretAuthor::anyone, bool whole_roots = false) {
    // Another coroutine's search may be waiting for git.
    if (is_searching_) os::wait_until([this] { return !is_searching_; }, os::Deadline::never());
    if (!is_due) return;
    is_searching_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> reset(&is_searching_, [](bool* flag) { *flag = false; });
    start();
    search.refresh(whole_roots);
    std::map<Path, Path> candidates = search.result().candidates;
    candidates.insert(named.begin(), named.end());
    hidden = closed_places(candidates, author);
    std::erase_if(candidates, [&](const auto& entry) {
      return is_made_up(entry.first) || hidden.closed_around(entry.first);
    });
    verdicts.judge(candidates, author);
    list_stand_ins();
    is_due = false;
  }

  /// Plain prose can hold only a passphrase, for which the likeliest place needs no search.
  void learn_nearest() {
    if (has_started_ || std::exchange(has_learnt_nearest_, true)) return;
    SecretCandidate dotenv{followed(roots_.front() / ".env"), ".env"};
    if (S_ISREG((dotenv.status = status_at(dotenv.path)).st_mode)) read_candidate(dotenv);
    // The search decides later whether it is hidden, and a value that is known as both counts as hidden.
    if (dotenv.stand_in) masker_->add_file(".env", dotenv.content, mask::Exposure::readable);
  }

  const PathSet allowed;
  const PathSet listed;
  SecretSearch search;
  SecretVerdicts verdicts;
  std::map<Path, Path> named;  ///< candidates that a tool or the user named, which no search may reach
  HiddenPaths hidden;
  bool is_due = true;

 private:
  static bool is_made_up(const Path& path) {
    return is_within(path, "/proc") || is_within(path, "/sys") || is_within(path, "/dev");
  }

  /// Only our own credentials are learnt, and those files that a hard link may show elsewhere.
  void close(const Path& path, bool is_ours) {
    if (path == roots_.front() && !std::ranges::count(owner_.own_directories_, path)) return;
    always_closed_.insert(path);
    std::vector<Path> files{path};
    if (S_ISDIR(status_at(path).st_mode) && access(path.c_str(), R_OK) == 0) {
      for (const os::DirectoryEntry& entry : os::list_directory(path))
        files.push_back(followed(path / entry.name));
    }
    for (const Path& file : files) {
      SecretCandidate candidate{file, file, status_at(file)};
      if (!S_ISREG(candidate.status.st_mode) || file.extension() == ".md" ||
          (!is_ours && candidate.status.st_nlink == 1))
        continue;
      if (candidate.status.st_nlink > 1) linked_closed_.emplace(candidate.status);
      read_candidate(candidate);
      if (masker_ && candidate.stand_in) masker_->add_file(file.native(), candidate.content);
      // Dotfile managers keep the real file elsewhere.
      if (candidate.stand_in && !is_within(file, path)) always_closed_.insert(file);
    }
  }

  HiddenPaths closed_places(const std::map<Path, Path>& candidates, SecretAuthor author) {
    HiddenPaths places;
    for (const Path& path : always_closed_) {
      // Allowing a directory or a glob never opens zero's own keys as a side effect.
      const bool is_ours = std::ranges::count(owner_.own_directories_, path) > 0;
      if (is_ours || !allowed.contains(path)) places.closed.insert(path);
    }
    // Tests lock directories of their own, and must be able to clean up. But a hidden file may have been
    // moved into one.
    has_lost_secret_ |= verdicts.lacks_a_hidden_file();
    if (has_lost_secret_) locked_by_agent_.clear();
    for (const Path& path : search.result().unsearched) {
      if (author == SecretAuthor::agent && !has_lost_secret_ && !hidden.closed.contains(path) &&
          verdicts.is_in_writable_root(path))
        locked_by_agent_.insert(path);
      if (path != roots_.front() && !allowed.contains(path) && !locked_by_agent_.contains(path))
        places.closed.insert(path);
    }
    // A password manager may serve .env through a FIFO, and reading that would consume its content.
    for (const auto& [path, name] : candidates) {
      if (!verdicts.all().contains(path) && S_ISFIFO(status_at(path).st_mode) && !allowed.contains(path))
        places.closed.insert(path);
    }
    if (allowed.empty()) return places;
    for (const Path& path : allowed.expanded()) {
      const Path* around = places.closed_around(path);
      const bool is_ours = around && std::ranges::count(owner_.own_directories_, *around) > 0;
      if (around && *around != path && allowed.contains(path) &&
          (!is_ours || S_ISREG(status_at(path).st_mode)))
        places.opened.insert(path);
    }
    return places;
  }

  void list_stand_ins() {
    std::set<os::FileId> linked = linked_closed_;
    std::string link_counts;
    for (const auto& [path, verdict] : verdicts.all()) {
      if (!verdict.stand_in) continue;
      hidden.stand_ins[path] = *verdict.stand_in;
      if (verdict.is_tracked) hidden.tracked.insert(path);
      if (verdict.status.st_nlink == 1) continue;
      linked.emplace(verdict.status);
      link_counts += concat(verdict.status.st_ino, " ", verdict.status.st_ctim.tv_nsec, " ");
    }
    // This costs a stat for each file, so it runs only when a secret has gained or lost a second name.
    if (!linked.empty() && link_counts != links_found_at_) hard_links_ = search.find_links(linked);
    links_found_at_ = link_counts;
    for (const Path& link : hard_links_) {
      const os::Stat status = status_at(link);
      if (!linked.contains(os::FileId(status)) || allowed.contains(link) || hidden.closed_around(link))
        continue;
      const std::string* stand_in = verdicts.stand_in_by_identity(status);
      hidden.stand_ins.emplace(link, stand_in ? *stand_in : concat(mask::stand_in_value, "\n"));
    }
  }

  const Secrets& owner_;
  Bounds bounds_;
  std::vector<Path> roots_;
  mask::Masker* masker_;
  std::set<Path> always_closed_;
  std::set<os::FileId> linked_closed_;
  std::set<Path> locked_by_agent_;
  std::vector<Path> hard_links_;
  std::optional<std::string> links_found_at_;
  bool has_lost_secret_ = false;
  bool has_started_ = false;
  bool has_learnt_nearest_ = false;
  bool is_searching_ = false;
};

Secrets::Secrets(const Bounds& bounds, std::vector<Path> roots, size_t writable_roots,
                 const config::Directories& directories, mask::Masker* masker)
    : home_(directories.home.empty() ? Path() : followed(directories.home)),
      own_directories_(own_directories_in(directories)),
      inventory_(
          std::make_unique<Inventory>(*this, bounds, std::move(roots), writable_roots, directories, masker)),
      masker_(masker) {
  if (!masker) return;
  masker->before_use = [this](bool may_hold_secret) {
    if (!is_taught_) may_hold_secret ? inventory_->update() : inventory_->learn_nearest();
  };
}

Secrets::~Secrets() {
  if (masker_) masker_->before_use = nullptr;
}

void Secrets::expire() {
  is_taught_ = false;
  inventory_->is_due = true;
}

void Secrets::include(const Path& path, bool recursively) {
  inventory_->start();
  const os::Stat status = status_at(path);
  const uint32_t depth = !S_ISDIR(status.st_mode) ? 0 : recursively ? SecretSearch::any_depth : shallow_depth;
  if (status.st_mode == 0 || (path == "/" && !recursively)) return;
  inventory_->is_due |=
      inventory_->search.add_directory(S_ISDIR(status.st_mode) ? path : path.parent_path(), depth);
}

void Secrets::adopt_changes() {
  expire();
  inventory_->update(SecretAuthor::agent, true);
}

void Secrets::search_again() {
  expire();
  inventory_->update(SecretAuthor::anyone, true);
}

void Secrets::adopt(const Path& file) {
  if (is_candidate_path(file.native())) inventory_->verdicts.judge({{file, file}}, SecretAuthor::agent);
}

const HiddenPaths& Secrets::hidden() {
  inventory_->update();
  return inventory_->hidden;
}

const SecretPaths& Secrets::found() {
  inventory_->update();
  return inventory_->search.result();
}

std::optional<std::string> Secrets::stand_in_of(const Path& path, const os::Stat& status, const Path& name) {
  const HiddenPaths& known = hidden();
  SecretVerdicts& verdicts = inventory_->verdicts;
  if (!name.empty() || (!inventory_->listed.empty() && inventory_->listed.contains(path))) {
    const std::pair<Path, Path> candidate{path, name.empty() ? path : name};
    inventory_->named.insert(candidate);
    verdicts.judge({candidate}, SecretAuthor::anyone);
  }
  if (is_allowed(path)) return std::nullopt;
  if (const std::string* stand_in = verdicts.stand_in_by_identity(status)) return *stand_in;
  const auto link = status.st_nlink > 1 ? known.stand_ins.find(path) : known.stand_ins.end();
  return link == known.stand_ins.end() ? std::nullopt : std::optional(link->second);
}

bool Secrets::must_not_be_copied(const Path& path, const os::Stat& status) {
  if (hidden().closed_around(path) || inventory_->verdicts.stand_in_by_identity(status)) return true;
  // It may have been made since the last search.
  if (!inventory_->verdicts.all().contains(path) &&
      is_candidate_name(path.parent_path().filename().native(), path.filename().native()))
    inventory_->verdicts.judge({{path, path}}, SecretAuthor::anyone);
  const auto found = inventory_->verdicts.all().find(path);
  return found != inventory_->verdicts.all().end() ? found->second.is_users_secret
                                                   : inventory_->hidden.stand_ins.contains(path);
}

std::vector<Path> Secrets::allowed_paths() const {
  return inventory_->allowed.expanded();
}

std::vector<Path> Secrets::listed_paths() const {
  return inventory_->listed.expanded();
}

bool Secrets::is_allowed(const Path& path) const {
  return !inventory_->allowed.empty() && inventory_->allowed.contains(path);
}

}  // namespace zero::workspace
