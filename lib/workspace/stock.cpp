#include "workspace/stock.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <deque>

#include "base/error.hpp"
#include "os/clock.hpp"
#include "os/signals.hpp"
#include "workspace/secret_names.hpp"

namespace zero::workspace {
namespace {

using namespace std::string_view_literals;
constexpr std::array bulk_folders{"node_modules"sv, ".cache"sv, "site-packages"sv, "target"sv, "vendor"sv};

struct Pending {
  Path path;
  bool secret;
};

class Stocktaker {
 public:
  explicit Stocktaker(const StockRequest& request)
      : request_(request),
        entries_left_(request.max_entries),
        deadline_(os::Deadline::after(request.max_time)) {}

  Stock take() && {
    for (const Path& secret : request_.secrets) add_target_of(secret);
    for (const Path& root : request_.roots) first_.push_back({root, false});
    while (!first_.empty() || !last_.empty()) {
      std::deque<Pending>& queue = first_.empty() ? last_ : first_;
      const Pending folder = std::move(queue.front());
      queue.pop_front();
      scan(folder, queue);
    }
    if (any_hard_linked_) find_aliases();
    return std::move(stock_);
  }

 private:
  void scan(const Pending& folder, std::deque<Pending>& queue) {
    os::throw_if_stopped();
    if (entries_left_ > 0 && !deadline_.passed()) {
      const std::vector<os::FolderEntry> entries = entries_of(folder.path, entries_left_);
      entries_left_ -= entries.size();
      for (const os::FolderEntry& entry : entries) judge(folder, entry, queue);
      if (!folder.secret) scanned_.push_back(folder.path);
      if (entries_left_ > 0) return;
    }
    if (!folder.secret) stock_.unscanned.push_back(folder.path);
  }

  /// What we can't list, the commands that we start can't list either.
  static std::vector<os::FolderEntry> entries_of(const Path& path, size_t limit) {
    const os::Fd folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    try {
      if (folder) return os::list_folder(folder, limit);
    } catch (const SystemError&) {
    }
    return {};
  }

  void judge(const Pending& folder, const os::FolderEntry& entry, std::deque<Pending>& queue) {
    if (entry.name == ".git" && !folder.secret) stock_.checkouts.push_back(folder.path);
    if (entry.type == os::EntryType::folder) return enqueue(folder, entry.name, queue);
    const Secrecy secrecy = folder.secret ? Secrecy::secret : secrecy_of_file_name(entry.name);
    if (entry.type == os::EntryType::link) {
      judge_link(folder, entry.name, secrecy);
    } else if (secrecy != Secrecy::ordinary) {
      add_file(folder.path / entry.name, secrecy);
    }
  }

  void enqueue(const Pending& parent, const std::string& name, std::deque<Pending>& queue) {
    const Path path = parent.path / name;
    const std::string parent_name = parent.path.filename();
    if (request_.skipped.contains(path) || (name == "objects" && parent_name == ".git")) return;
    if (!parent.secret && is_secret_folder(parent_name, name)) return add_folder(path);
    const bool bulk = std::ranges::find(bulk_folders, name) != bulk_folders.end();
    (bulk ? last_ : queue).push_back({path, parent.secret});
  }

  void judge_link(const Pending& folder, const std::string& name, Secrecy as_file) {
    const bool secret_as_folder = folder.secret || is_secret_folder(folder.path.filename().native(), name);
    const bool holds_secret_folders = name == ".config";
    if (as_file == Secrecy::ordinary && !secret_as_folder && !holds_secret_folders) return;
    std::error_code dangling;
    const Path target = std::filesystem::canonical(folder.path / name, dangling);
    if (dangling) return;
    if (!std::filesystem::is_directory(target, dangling)) {
      if (as_file != Secrecy::ordinary && !is_template_name(target.filename().native()))
        add_file(target, as_file);
    } else if (secret_as_folder) {
      add_folder(target);
    } else if (holds_secret_folders) {
      for (const os::FolderEntry& entry : entries_of(target, entries_left_)) {
        if (is_secret_folder(name, entry.name)) add_target_of(target / entry.name);
      }
    }
  }

  void add_target_of(const Path& path) {
    std::error_code absent;
    const Path target = std::filesystem::canonical(path, absent);
    if (absent) return;
    std::filesystem::is_directory(target, absent) ? add_folder(target) : add_file(target, Secrecy::secret);
  }

  void add_folder(const Path& path) {
    // A link such as ".ssh -> ." must not make a whole root unusable.
    if (std::ranges::any_of(request_.roots, [&](const Path& root) { return is_within(root, path); })) return;
    if (stock_.folders.insert(path).second && !request_.skipped.contains(path))
      first_.push_back({path, true});
  }

  void add_file(const Path& path, Secrecy secrecy) {
    os::Stat status{};
    if (request_.skipped.contains(path) || lstat(path.c_str(), &status) != 0) return;
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) return;
    if (secrecy == Secrecy::unless_certificates && S_ISREG(status.st_mode)) {
      const os::Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
      if (holds_only_certificates(file.get())) return;
    }
    stock_.files.insert(path);
    stock_.ids.emplace(os::FileId(status), Stock::Sighting{path, status.st_mtim});
    any_hard_linked_ |= status.st_nlink > 1;
  }

  /// This costs a stat for each file, so it runs only if some secret has a second name.
  void find_aliases() {
    const os::Deadline deadline = os::Deadline::after(request_.max_time);
    for (const Path& folder : scanned_) {
      os::throw_if_stopped();
      if (deadline.passed()) {
        stock_.unscanned.push_back(folder);
        continue;
      }
      for (const os::FolderEntry& entry : entries_of(folder, request_.max_entries)) {
        const Path path = folder / entry.name;
        os::Stat status{};
        if (lstat(path.c_str(), &status) != 0 || !stock_.ids.contains(os::FileId(status))) continue;
        if (!stock_.files.contains(path) && !request_.skipped.contains(path)) stock_.aliases.insert(path);
      }
    }
  }

  const StockRequest& request_;
  Stock stock_;
  std::deque<Pending> first_;
  std::deque<Pending> last_;
  std::vector<Path> scanned_;
  size_t entries_left_;
  os::Deadline deadline_;
  bool any_hard_linked_ = false;
};

}  // namespace

bool Stock::covers(const Path& path) const {
  return files.contains(path) ||
         std::ranges::any_of(folders, [&](const Path& folder) { return is_within(path, folder); });
}

bool Stock::holds(const os::Stat& status) const {
  const auto found = ids.find(os::FileId(status));
  if (found == ids.end()) return false;
  // A new file may get the inode number of a deleted secret. Links and renames keep the time of the last
  // write, and a secret that was only rewritten is still where it was.
  const auto& [path, modified] = found->second;
  if (status.st_mtim.tv_sec == modified.tv_sec && status.st_mtim.tv_nsec == modified.tv_nsec) return true;
  os::Stat now{};
  return lstat(path.c_str(), &now) == 0 && os::FileId(now) == found->first;
}

Stock take_stock(const StockRequest& request) {
  return Stocktaker(request).take();
}

}  // namespace zero::workspace
