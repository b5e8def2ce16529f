#include "sandbox/caches.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/temp_directory.hpp"
#include "sandbox/mirror.hpp"
#include "sandbox/substitute_home.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/secret_search.hpp"

namespace zero::sandbox {
namespace {

constexpr int64_t largest_store = 8 * GiB;
constexpr auto longest_unused = std::chrono::days(30);

struct KnownCache {
  std::string_view in_home;   ///< empty for one that only a variable names
  std::string_view variable;  ///< names another place for it
  bool is_made = false;       ///< if it is missing
  std::string_view beneath;   ///< what the variable names in it
};

constexpr bool made = true;
// clang-format off
constexpr KnownCache known_caches[]{
    {".cache", "XDG_CACHE_HOME", made}, {".cargo", "CARGO_HOME", made}, {"go/pkg", "GOMODCACHE", made, "mod"},
    {".m2", "", made}, {".gradle", "GRADLE_USER_HOME", made}, {".npm", "npm_config_cache", made},
    {".ansible", "ANSIBLE_HOME", made}, {".ccache", "CCACHE_DIR"}, {".rustup/tmp"}, {".yarn/berry"}, {".bun/install"},
    {".local/share/pnpm"}, {".node-gyp"}, {".ivy2"}, {".sbt"}, {".nuget"}, {".dotnet"}, {".bundle/cache"},
    {".composer/cache"}, {".pub-cache", "PUB_CACHE"}, {".hex"}, {".cabal"}, {".stack"},
    {"", "GOCACHE"}, {"", "PIP_CACHE_DIR"}, {"", "UV_CACHE_DIR"}, {"", "PRE_COMMIT_HOME"}, {"", "CARGO_TARGET_DIR"},
    {"", "NPM_CONFIG_CACHE"}, {"", "YARN_CACHE_FOLDER"},
};

/// The caches that grow large, by their directories' names, each with the files and programs that call for it.
constexpr std::pair<std::string_view, std::string_view> large_caches[]{
    {"go-build pkg mod", "go.mod go"},
    {".cargo", "Cargo.toml cargo"},
    {".m2", "pom.xml build.gradle build.gradle.kts mvn"},
    {".gradle", "build.gradle build.gradle.kts gradle"},
    {".npm yarn berry pnpm node-gyp", "package.json npm npx yarn pnpm"},
    {"pip uv pypoetry", "pyproject.toml requirements.txt pip pip3 uv poetry"},
    {"pre-commit", ".pre-commit-config.yaml pre-commit"},
    {"ccache .ccache", "make cmake ninja ccache"},
};
// clang-format on

bool is_a_directory(const Path& path) {
  std::error_code absent;
  return std::filesystem::is_directory(path, absent);
}

/// Unlike os::make_private_directory this doesn't sync, since a cache may be lost.
Path made_directory(const Path& path) {
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno == ENOENT)
    mkdir((made_directory(path.parent_path()) / path.filename()).c_str(), S_IRWXU);
  return path;
}

bool is_older_than(const Path& path, Duration age) {
  os::Stat status{};
  return stat(path.c_str(), &status) != 0 ||
         std::chrono::system_clock::from_time_t(status.st_mtime) + age < os::now();
}

/// The lock file stays, or another run could lock a new one of the same name meanwhile.
void empty_store(const Path& store) {
  for (const os::DirectoryEntry& entry : os::list_directory(store)) {
    if (entry.name != "lock") os::remove_tree(AT_FDCWD, (store / entry.name).c_str());
  }
}

}  // namespace

Caches::Caches(const os::Environment& environment, workspace::Workspace& workspace,
               const PathTreatments& places, const Path& data, const Path& scratch, bool lasts)
    : workspace_(workspace),
      home_(workspace.secrets().home()),
      home_is_writable_(!home_.empty() && places.is_writable(home_)),
      store_(scratch / (lasts ? "caches" : "read-caches")) {
  if (lasts && !data.empty()) {
    const Path store = workspace::followed(data) / "cache/workspaces" /
                       sha256_hex(workspace.directory().native()).substr(0, 16);
    if (access(made_directory(store).c_str(), W_OK) == 0) lock_ = os::Lock::try_take(store / "lock");
    if (lock_) store_ = store;
  }
  substitute_home_ = store_ / "home";
  const std::string go_paths = environment.get("GOPATH");
  const Path go_path = cut(go_paths, ':').first;
  for (const KnownCache& known : known_caches) {
    Cache cache{environment.get(known.variable), std::string(known.variable)};
    const bool is_named = cache.path.is_absolute();
    if (!is_named) {
      if (known.in_home.empty()) continue;
      cache.path =
          known.variable == "GOMODCACHE" && go_path.is_absolute() ? go_path / "pkg" : home_ / known.in_home;
      cache.beneath = known.beneath;
    }
    // With no home at all the tools still need a cache, and their variables lead them to one.
    const bool is_in_home = cache.path.is_relative() || cache.path == home_ / known.in_home;
    if (cache.path.is_absolute()) cache.path = workspace::followed(cache.path);
    const auto holds_it = [&](const Cache& other) { return is_within(cache.path, other.path); };
    if (places.treatment_of(cache.path) != Treatment::readable || std::ranges::any_of(caches_, holds_it) ||
        (!home_.empty() && is_within(home_, cache.path)) ||
        (!is_a_directory(cache.path) && !known.is_made && !is_named)) {
      continue;
    }
    cache.mirror = is_in_home ? substitute_home_ / known.in_home : store_ / "elsewhere" / known.variable;
    caches_.push_back(std::move(cache));
  }
}

Caches::~Caches() {
  try {
    for (const Overlay& overlay : overlays_) os::remove_tree(AT_FDCWD, (overlay.work / "work").c_str());
    if (lock_) trim();
  } catch (const std::exception&) {
    // The next run does it.
  }
}

/// Measuring walks the whole store, so it is done only after a run long enough to fill it, or once an hour.
void Caches::trim() const {
  const Path stamp = store_ / "measured";
  if (os::now() - opened_ < 5s && !is_older_than(stamp, 1h)) return;
  if (os::disk_usage(AT_FDCWD, store_) > largest_store) empty_store(store_);
  os::open_private_file(stamp, O_WRONLY | O_TRUNC);
  remove_unused_caches(store_.parent_path(), longest_unused);
}

void remove_unused_caches(const Path& stores, Duration age) {
  for (const os::DirectoryEntry& entry : os::list_directory(stores)) {
    const Path store = stores / entry.name;
    if (!is_older_than(store / "measured", age) || !is_older_than(store, age)) continue;
    if (const std::optional<os::Lock> lock = os::Lock::try_take(store / "lock"))
      os::remove_tree(AT_FDCWD, store.c_str());
  }
}

std::optional<std::vector<Overlay>> Caches::overlays() {
  overlays_.clear();
  for (const Cache& cache : caches_) {
    const bool exists = is_a_directory(cache.path);
    if (!exists) {
      // A mount point can be made only in the home directory, under a name that is not taken there.
      if (home_ == "/" || !is_a_directory(home_) || access(home_.c_str(), R_OK) != 0 ||
          !is_within(cache.path, home_))
        return std::nullopt;
      if (access((home_ / *cache.path.lexically_relative(home_).begin()).c_str(), F_OK) == 0) {
        if (cache.beneath.empty()) return std::nullopt;
        continue;
      }
    }
    const Path layers = store_ / sha256_hex(cache.path.native()).substr(0, 12);
    overlays_.push_back({cache.path, exists, made_directory(layers / "upper"), layers / "work"});
    // An overlay that doesn't sync leaves a mark there, and won't mount until that is gone.
    if (exists) os::remove_tree(AT_FDCWD, (made_directory(layers / "work") / "work").c_str());
  }
  return overlays_;
}

void Caches::place_mirrors(PathTreatments& places) {
  places[made_directory(substitute_home_)] = Treatment::readable;
  for (const Cache& cache : caches_) {
    // An earlier run may have left a link to the user's own directory where this one needs a real one.
    Path path = store_;
    for (const Path& name : cache.mirror.lexically_relative(store_)) {
      if (std::error_code absent; std::filesystem::is_symlink(path /= name, absent)) unlink(path.c_str());
    }
    places[made_directory(cache.mirror)] = Treatment::writable;
  }
}

void Caches::warm_mirrors(const Strings& programs) {
  const std::set<std::string>& manifests = workspace_.secrets().found().package_manifests;
  Strings in_full = warmed_in_full_.value_or(Strings());
  for (const auto& [names, signs] : large_caches) {
    const auto is_sign = [&, signs = signs](const std::string& name) { return is_one_of(name, signs); };
    if (std::ranges::none_of(manifests, is_sign) && std::ranges::none_of(programs, is_sign)) continue;
    for (std::string& name : split(names, " ")) {
      if (std::ranges::count(in_full, name) == 0) in_full.push_back(std::move(name));
    }
  }
  if (in_full == warmed_in_full_) return;
  Mirrors mirrors(store_ / "mirrored", workspace_.secrets().hidden());
  for (const Cache& cache : caches_) {
    const auto is_wanted = [&](const std::string& name) {
      return std::ranges::count(in_full, name) > 0 ||
             (!is_within(cache.mirror, substitute_home_) && cache.variable != "XDG_CACHE_HOME");
    };
    mirrors.update(cache.path, cache.mirror, cache.variable == "XDG_CACHE_HOME", is_wanted);
  }
  mirrors.finish();
  warmed_in_full_ = std::move(in_full);
}

void Caches::update_home() {
  std::set<Path> mirrors;
  for (const Cache& cache : caches_) mirrors.insert(cache.mirror);
  if (!home_.empty() && !home_is_writable_)
    link_home(home_, substitute_home_, mirrors, workspace_.secrets().hidden());
}

void Caches::point_at_mirrors(os::Environment& environment, bool moves_home) const {
  for (const Cache& cache : caches_) {
    if (!cache.variable.empty())
      environment.set(cache.variable, cache.beneath.empty() ? cache.mirror : cache.mirror / cache.beneath);
  }
  if (!moves_home || home_.empty() || home_is_writable_) return;
  environment.set("HOME", substitute_home_);
  // Ansible's default starts with the home in the password file. Each host that it manages expands this one.
  if (environment.get("ANSIBLE_REMOTE_TEMP").empty())
    environment.set("ANSIBLE_REMOTE_TEMP", "$HOME/.ansible/tmp");
}

}  // namespace zero::sandbox
