#include "workspace/directory_index.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>

#include "base/error.hpp"
#include "os/atomic_file.hpp"
#include "os/clock.hpp"
#include "os/parallel.hpp"
#include "os/signals.hpp"

namespace zero::workspace {
namespace {

constexpr std::string_view index_header = "zero directory index 1\n";
/// Listing fewer directories than this again is cheaper than writing the cache.
constexpr size_t fewest_listings_saved = 16;
/// A path to anything deeper can't be opened.
constexpr uint32_t deepest_directory = 2048;

template <typename Number>
void put_number(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <typename Number>
bool take_number(std::string_view& bytes, Number& number) {
  if (bytes.size() < sizeof number) return false;
  std::memcpy(&number, bytes.data(), sizeof number);
  bytes.remove_prefix(sizeof number);
  return true;
}

bool take_name(std::string_view& bytes, std::string& name) {
  const size_t end = bytes.find('\0');
  if (end == npos) return false;
  name = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return true;
}

int64_t nanoseconds_in(const timespec& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// Gives 0 for a change so recent that another might leave the same time, which moves in ticks.
int64_t settled_change_time(const os::Stat& status) {
  const Duration tick = status.st_ctim.tv_nsec == 0 ? 2s : 20ms;
  const int64_t changed = nanoseconds_in(status.st_ctim);
  return std::chrono::nanoseconds(changed) + tick < os::now().time_since_epoch() ? changed : 0;
}

const char* relative_name(const IndexedDirectory& directory) {
  return directory.path.empty() ? "." : directory.path.c_str();
}

/// The position after all that the directory at `index` holds.
size_t end_of_subtree(const IndexedDirectories& directories, size_t index) {
  size_t end = index + 1;
  while (end < directories.size() && directories[end].depth > directories[index].depth) ++end;
  return end;
}

std::vector<size_t> entered_among(const IndexedDirectories& directories,
                                  const DirectoryIndex::Enters& enters) {
  std::vector<size_t> entered;
  for (size_t index = 0; index < directories.size();) {
    if (enters(directories[index])) {
      entered.push_back(index++);
    } else {
      index = end_of_subtree(directories, index);
    }
  }
  return entered;
}

}  // namespace

std::string_view IndexedDirectory::parent_name() const {
  const std::string_view parent = std::string_view(path).substr(0, depth > 1 ? path.rfind('/') : 0);
  return parent.substr(parent.rfind('/') + 1);
}

std::string serialize_directories(const IndexedDirectories& directories) {
  std::string bytes(index_header);
  put_number(bytes, uint64_t{directories.size()});
  for (const IndexedDirectory& directory : directories) {
    bytes.append(directory.path).push_back('\0');
    put_number(bytes, directory.depth);
    put_number(bytes, directory.changed_at);
    put_number(bytes, static_cast<uint32_t>(directory.notable.size()));
    for (const os::DirectoryEntry& entry : directory.notable) {
      bytes.append(entry.name).push_back('\0');
      put_number(bytes, static_cast<uint8_t>(entry.type));
    }
  }
  return bytes;
}

IndexedDirectories parse_directories(std::string_view bytes) {
  if (!bytes.starts_with(index_header)) return {};
  bytes.remove_prefix(index_header.size());
  uint64_t total = 0;
  if (!take_number(bytes, total)) return {};
  IndexedDirectories directories;
  while (!bytes.empty()) {
    const bool is_root = directories.empty();
    const uint32_t deepest = is_root ? 0 : std::min(directories.back().depth + 1, deepest_directory);
    IndexedDirectory& directory = directories.emplace_back();
    uint32_t count = 0;
    if (!take_name(bytes, directory.path) || !take_number(bytes, directory.depth) ||
        !take_number(bytes, directory.changed_at) || !take_number(bytes, count) ||
        directory.depth > deepest || (directory.depth == 0) != is_root) {
      return {};
    }
    for (uint8_t type = 0; count > 0; --count) {
      os::DirectoryEntry& entry = directory.notable.emplace_back();
      if (!take_name(bytes, entry.name) || !take_number(bytes, type)) return {};
      entry.type = static_cast<os::EntryType>(type);
    }
  }
  if (directories.size() != total) directories.clear();
  return directories;
}

/// Makes a new list of directories from the old one, listing only those that are stale or new.
class DirectoryIndex::Relisting {
 public:
  Relisting(DirectoryIndex& index, const os::Fd& root, const Enters& enters,
            const std::vector<char>& is_stale)
      : index_(index), old_(index.directories_), root_(root), enters_(enters), is_stale_(is_stale) {
    directories.reserve(old_.size());
    carry_over(0);
  }

  IndexedDirectories directories;
  size_t listings = 0;

 private:
  /// Copies rather than moves, so that a signal in mid-walk leaves the old list whole.
  size_t carry_over(size_t index) {
    const uint32_t depth = old_[index].depth;
    size_t next = index + 1;
    const auto is_inside = [&] { return next < old_.size() && old_[next].depth > depth; };
    if (!is_stale_[index]) {
      directories.push_back(old_[index]);
      while (is_inside()) next = carry_over(next);
      return next;
    }
    std::map<std::string_view, size_t> known;
    for (; is_inside(); next = end_of_subtree(old_, next)) known[old_[next].name()] = next;
    list({old_[index].path, depth}, known);
    return next;
  }

  void list(IndexedDirectory directory, const std::map<std::string_view, size_t>& known) {
    const Strings inner = enters_(directory) ? read_entries(directory) : Strings();
    const std::string prefix = directory.path.empty() ? "" : directory.path + "/";
    const uint32_t depth = directory.depth + 1;
    directories.push_back(std::move(directory));
    for (const std::string& name : inner) {
      if (const auto found = known.find(name); found != known.end()) {
        carry_over(found->second);
      } else if (depth <= deepest_directory) {
        list({prefix + name, depth}, {});
      }
    }
  }

  /// Fills in `directory`, and gives the names of those in it.
  Strings read_entries(IndexedDirectory& directory) {
    os::throw_if_stopped();
    const os::Fd fd(
        openat(root_.get(), relative_name(directory), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    // A lack of descriptors or memory must not pass for an empty directory.
    if (!fd && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
      throw SystemError(concat("cannot search ", index_.path_of(directory)));
    if (!fd) return {};
    directory.is_denied = faccessat(fd.get(), ".", R_OK | X_OK, 0) != 0;
    if (directory.is_denied) return {};
    ++listings;
    const Path path = index_.path_of(directory);
    const int64_t changed_at = settled_change_time(os::status_of(fd));
    Strings inner;
    try {
      os::visit_directory(fd, [&](std::string_view name, os::EntryType type) {
        if (type == os::EntryType::directory) inner.emplace_back(name);
        if (index_.is_notable_(path, name, type)) directory.notable.push_back({std::string(name), type});
      });
      directory.changed_at = changed_at;
    } catch (const SystemError& error) {
      if (error.number() == EMFILE || error.number() == ENFILE || error.number() == ENOMEM) throw;
    }
    return inner;
  }

  const DirectoryIndex& index_;
  const IndexedDirectories& old_;
  const os::Fd& root_;
  const Enters& enters_;
  const std::vector<char>& is_stale_;
};

bool DirectoryIndex::refresh(const Enters& enters) {
  const bool is_first = directories_.empty();
  if (is_first) load();
  const os::Fd root(open(root_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  const std::vector<size_t> entered = entered_among(directories_, enters);
  std::vector<char> is_stale(directories_.size());
  os::parallel_for(entered.size(), [&](size_t nth) {
    const IndexedDirectory& directory = directories_[entered[nth]];
    os::Stat status{};
    is_stale[entered[nth]] =
        directory.changed_at == 0 ||
        fstatat(root.get(), relative_name(directory), &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        nanoseconds_in(status.st_ctim) != directory.changed_at;
  });
  if (std::ranges::count(is_stale, true) == 0) return is_first;
  Relisting relisting(*this, root, enters, is_stale);
  directories_ = std::move(relisting.directories);
  if (relisting.listings >= fewest_listings_saved) save();
  return true;
}

void DirectoryIndex::load() {
  try {
    if (!cache_.empty()) directories_ = parse_directories(os::read_small_file(cache_, GiB).value_or(""));
  } catch (const Error&) {
    // Without its cache the search is slower, and no less complete.
  }
  if (directories_.empty()) directories_.emplace_back();
}

void DirectoryIndex::save() const {
  constexpr auto longest_kept = std::chrono::days(30);
  if (cache_.empty()) return;
  try {
    os::write_private_file(cache_, serialize_directories(directories_));
    std::error_code gone;
    for (const auto& other : std::filesystem::directory_iterator(cache_.parent_path(), gone)) {
      if (other.last_write_time(gone) + longest_kept < std::filesystem::file_time_type::clock::now())
        std::filesystem::remove(other, gone);
    }
  } catch (const std::runtime_error&) {
    os::throw_if_stopped();  // any other failure, such as a read-only home, only costs the next run time
  }
}

void DirectoryIndex::visit(const Enters& enters,
                           const std::function<void(const IndexedDirectory&)>& take) const {
  for (const size_t index : entered_among(directories_, enters)) take(directories_[index]);
}

std::vector<Path> DirectoryIndex::find_links(const Enters& enters, const std::set<os::FileId>& ids) const {
  std::vector<Path> links;
  visit(enters, [&](const IndexedDirectory& directory) {
    os::throw_if_stopped();
    const Path path = path_of(directory);
    const os::Fd fd(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!fd || directory.is_denied) return;
    os::visit_directory(fd, [&](std::string_view name, os::EntryType type) {
      os::Stat status{};
      if (type == os::EntryType::file && fstatat(fd.get(), std::string(name).c_str(), &status, 0) == 0 &&
          ids.contains(os::FileId(status))) {
        links.push_back(path / name);
      }
    });
  });
  return links;
}

}  // namespace zero::workspace
