#include "extension/install_directory.hpp"

#include <fcntl.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "extension/item.hpp"
#include "os/atomic_file.hpp"
#include "os/lock.hpp"
#include "os/process.hpp"
#include "os/temp_directory.hpp"

namespace zero::extension {
namespace {

constexpr Duration longest_clone = 5min;

bool is_git_url(std::string_view source) {
  static const Regex url(R"(^(\w+://|[\w.-]+@[\w.-]+:))");
  return url.found_in(source);
}

/// A token may stand before the @ of an address on the web.
std::string without_login(const std::string& source) {
  static const Regex login(R"(^https?://([^/]*@))");
  const std::optional<std::string_view> found = login.capture(source);
  return found ? replace_all(source, *found, "") : source;
}

Path clone_into(const Path& parent, const std::string& source, const os::Environment& environment) {
  const auto [url, branch] = cut(source, '#');
  const Path name = Path(split(url, "/:").back()).stem();
  Path directory = parent / (is_valid_name(name.native()) ? name : "clone");
  os::Program git{{"git", "-c", "core.hooksPath=/dev/null", "clone", "--quiet", "--depth=1"}, environment};
  if (!branch.empty()) git.arguments.push_back(concat("--branch=", branch));
  git.arguments.insert(git.arguments.end(), {"--", std::string(url), directory.native()});
  git.environment.set("GIT_TERMINAL_PROMPT", "0");
  for (const char* variable : {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}) git.environment.unset(variable);
  const os::Captured clone = os::capture(git, "", longest_clone);
  if (clone.status == 0) return directory;
  throw Error(concat("git cannot clone ", without_login(source), ": ",
                     clone.status ? utf8::one_line(trim(clone.err), KiB) : "it " + clone.trouble));
}

void write_bundle(const Path& directory, const std::vector<BundledFile>& files) {
  for (const BundledFile& file : files) {
    os::write_private_file(directory / file.name, file.content);
    if (file.executable)
      std::filesystem::permissions(directory / file.name, std::filesystem::perms::owner_all);
  }
}

/// Held while an install directory is changed. Anything already in the staging directory was left by a killed
/// process.
class StagingArea {
 public:
  explicit StagingArea(const Path& installed)
      : spare(installed / ".staged"), lock_(os::Lock::take(installed / ".lock")) {
    clear();
  }
  StagingArea(const StagingArea&) = delete;
  StagingArea& operator=(const StagingArea&) = delete;
  ~StagingArea() { clear(); }

  static void move(const Path& from, const Path& to, unsigned flags) {
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flags) != 0)
      throw SystemError(concat("cannot move ", from, " to ", to));
    os::sync_directory(AT_FDCWD, to.parent_path());
  }

  const Path spare;

 private:
  void clear() const {
    try {
      os::remove_tree(AT_FDCWD, spare.c_str());
    } catch (const Error&) {
      // The next change removes what is left.
    }
  }

  os::Lock lock_;
};

}  // namespace

InstallDirectory::Added InstallDirectory::add(const Addition& addition, const os::Environment& environment,
                                              const std::function<std::string(const Path&)>& inspect) const {
  if (!directory.is_absolute()) throw Error(Exit::setup, "there is nowhere to keep it; set HOME");
  os::TempDirectory temp(environment);
  const bool is_remote = is_git_url(addition.source);
  if (std::error_code absent; !is_remote && !std::filesystem::is_directory(addition.source, absent))
    throw Error(Exit::usage, concat("'", addition.source, "' is neither a directory nor a git URL"));
  const Path origin = is_remote ? clone_into(temp.path(), addition.source, environment)
                                : std::filesystem::canonical(addition.source);
  const std::string name = inspect(origin);
  const std::vector<BundledFile> files = read_bundle(origin);
  const Pin pin{is_remote ? without_login(addition.source) : origin.native(), hash_of(files)};
  if (!addition.hash.empty() && addition.hash != pin.hash)
    throw Error(concat(pin.source, " has the hash ", pin.hash, ", not the one given; nothing was added"));

  const StagingArea work(directory);
  const bool exists = std::filesystem::exists(std::filesystem::symlink_status(directory / name));
  if (exists && !addition.replaces)
    throw Error(Exit::usage, concat(directory / name, " exists already; replace it with --force"));
  write_bundle(work.spare, files);
  lock_file().set(name, pin);  // first, so that it is never there without its pin
  StagingArea::move(work.spare, directory / name, exists ? RENAME_EXCHANGE : 0);
  return {name, pin};
}

void InstallDirectory::remove(const std::string& name) const {
  const StagingArea work(directory);
  StagingArea::move(directory / name, work.spare, 0);
  lock_file().set(name, std::nullopt);
}

}  // namespace zero::extension
