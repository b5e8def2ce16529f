#include "sandbox/mirror.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <deque>

#include "base/text.hpp"
#include "os/file.hpp"
#include "os/signals.hpp"
#include "sandbox/layout.hpp"
#include "workspace/secret_names.hpp"

namespace zero::sandbox {

/// The limit on copying one tool's cache. Its top level is copied, since tools change those files in place.
struct CopyBudget {
  size_t entries;
  size_t copies;
  int64_t copied_bytes;
};

namespace {

constexpr CopyBudget for_wanted_cache{SIZE_MAX, 500, 32 * MiB};
constexpr CopyBudget for_other_cache{300, 100, MiB};

/// A lock or a database is opened for writing wherever it lies, which a link to the user's own would refuse.
bool is_changed_in_place(const Path& file) {
  return is_one_of(file.extension().native(),
                   ".lock .db .sqlite .sqlite3 .lastUpdated .repositories .properties") ||
         (file.extension() == ".bin" && contains(file.native(), "/.gradle/")) ||
         contains(file.native(), "/index-v5/");
}

os::Fd open_beneath(const os::Fd& base, const Path& path) {
  return os::open_resolving(base.get(), path, O_PATH | O_DIRECTORY, RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS);
}

os::Fd create_in(const os::Fd& directory, const std::string& name, mode_t mode) {
  return os::Fd(openat(directory.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

}  // namespace

std::vector<os::DirectoryEntry> readable_entries(const Path& directory, size_t limit) {
  return access(directory.c_str(), R_OK | X_OK) == 0 ? os::list_directory(directory, limit)
                                                     : std::vector<os::DirectoryEntry>();
}

/// Mirrors one tool's cache, breadth first.
class Mirrors::Pass {
 public:
  Pass(const Mirrors& mirrors, const Path& source, const os::Fd& mirror, CopyBudget allowance)
      : mirrors_(mirrors), source_(source), mirror_(mirror), left_(allowance) {}

  /// `directory` is relative to both the source and the mirror.
  void mirror_tree(const Path& directory) {
    for (queue_.push_back(directory); !queue_.empty(); queue_.pop_front()) mirror_directory(queue_.front());
  }

  void mirror_file(const Path& original, const os::Fd& directory, const std::string& name) {
    os::Stat status{};
    if (fstatat(directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) return;
    if (const auto secret = mirrors_.hidden_.stand_ins.find(original);
        secret != mirrors_.hidden_.stand_ins.end()) {
      if (const os::Fd file = create_in(directory, name, S_IRUSR))
        os::write_all(file.get(), secret->second, name);
      return;
    }
    // Through a link the sandbox still decides what may be read, and a copy of a secret would get past it.
    const bool may_copy = (left_.copies > 0 || is_changed_in_place(original)) &&
                          !mirrors_.hidden_.closed_around(original) &&
                          !workspace::is_candidate_path(original.native());
    if (!may_copy || !copy_file(original, directory, name))
      std::ignore = symlinkat(original.c_str(), directory.get(), name.c_str());
  }

 private:
  void mirror_directory(const Path& relative) {
    os::throw_if_stopped();
    const Path original = source_ / relative;
    const os::Fd parent = open_beneath(mirror_, relative.has_parent_path() ? relative.parent_path() : ".");
    const std::string name = relative.filename();
    os::Stat status{};
    if (!parent || stat(original.c_str(), &status) != 0) return;
    os::Fd directory = open_beneath(parent, name);
    bool has_changed = status.st_ctime >= mirrors_.last_pass_;
    if (directory && !has_changed && status.st_nlink == 2)
      return;  // it holds no directory, so nothing is new

    const std::vector<os::DirectoryEntry> entries =
        readable_entries(original, std::min(left_.entries, SIZE_MAX - 1) + 1);
    if (!directory) {
      const bool is_package =
          (status.st_mode & S_IWUSR) == 0 ||
          std::ranges::any_of(entries, workspace::is_package_manifest, &os::DirectoryEntry::name);
      if (is_package || entries.size() > left_.entries || mirrors_.hidden_.closed_around(original)) {
        std::ignore = symlinkat(original.c_str(), parent.get(), name.c_str());
        return;
      }
      unlinkat(parent.get(), name.c_str(), 0);  // an earlier pass may have linked it whole
      mkdirat(parent.get(), name.c_str(), (status.st_mode & ACCESSPERMS) | S_IRWXU);
      if (!(directory = open_beneath(parent, name))) return;
      has_changed = true;
    } else if (has_changed) {
      remove_dangling_links(directory);
    }
    left_.entries -= std::min(left_.entries, entries.size());
    for (const auto& [inner, type] : entries) {
      if (type == os::EntryType::directory) {
        queue_.push_back(relative / inner);
      } else if (has_changed && type != os::EntryType::other) {
        mirror_file(original / inner, directory, inner);
      }
    }
  }

  bool copy_file(const Path& original, const os::Fd& directory, const std::string& name) {
    const os::Fd from(open(original.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    const os::Stat status = from ? os::status_of(from) : os::Stat();
    const int64_t limit =
        is_changed_in_place(original) ? for_wanted_cache.copied_bytes : left_.copied_bytes / 8;
    if (!S_ISREG(status.st_mode) || status.st_size > std::min(limit, left_.copied_bytes) ||
        status.st_nlink > 1)
      return false;
    const os::Fd to = create_in(directory, name, status.st_mode & ACCESSPERMS);
    if (!to) return false;
    if (sendfile(to.get(), from.get(), nullptr, status.st_size) != status.st_size) {
      unlinkat(directory.get(), name.c_str(), 0);
      return false;
    }
    futimens(to.get(), std::array{status.st_atim, status.st_mtim}.data());
    left_.copies -= std::min<size_t>(left_.copies, 1);
    left_.copied_bytes -= status.st_size;
    return true;
  }

  /// A tool that finds its file missing would write it through the link, and fail.
  static void remove_dangling_links(const os::Fd& directory) {
    if (faccessat(directory.get(), ".", R_OK, 0) != 0) return;
    for (const auto& [name, type] : os::list_directory(directory, SIZE_MAX)) {
      if (type == os::EntryType::link && faccessat(directory.get(), name.c_str(), F_OK, 0) != 0)
        unlinkat(directory.get(), name.c_str(), 0);
    }
  }

  const Mirrors& mirrors_;
  const Path& source_;
  const os::Fd& mirror_;
  CopyBudget left_;
  std::deque<Path> queue_;
};

Mirrors::Mirrors(Path stamp, const workspace::HiddenPaths& hidden)
    : stamp_(std::move(stamp)), hidden_(hidden), began_(std::time(nullptr) - 1) {
  if (os::Stat status{}; stat(stamp_.c_str(), &status) == 0) last_pass_ = status.st_mtime;
  unlink(stamp_.c_str());  // so that a pass that is cut short is made again in full
}

void Mirrors::update(const Path& source, const Path& mirror, bool holds_many,
                     const std::function<bool(const std::string&)>& is_wanted) {
  const os::Fd top = os::open_without_links(mirror);
  if (!top || source.is_relative()) return;
  const auto allowance_for = [&](const std::string& name) {
    return is_wanted(name) ? for_wanted_cache : for_other_cache;
  };
  Pass whole(*this, source, top, allowance_for(source.filename()));
  for (const auto& [name, type] : readable_entries(source)) {
    if (type == os::EntryType::directory && holds_many) {
      Pass(*this, source, top, allowance_for(name)).mirror_tree(name);
    } else if (type == os::EntryType::directory) {
      whole.mirror_tree(name);
    } else if (type != os::EntryType::other) {
      whole.mirror_file(source / name, top, name);
    }
  }
}

void Mirrors::finish() const {
  const timespec time{began_, 0};
  futimens(os::open_private_file(stamp_, O_WRONLY).get(), std::array{time, time}.data());
}

}  // namespace zero::sandbox
