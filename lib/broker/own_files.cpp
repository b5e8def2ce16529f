#include "broker/own_files.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.hpp"
#include "broker/signalling.hpp"

namespace zero::broker {
namespace {

constexpr std::string_view shm_directory = "/dev/shm/";
constexpr std::string_view terminal_directory = "/dev/pts/";

bool is_directly_in(std::string_view directory, std::string_view path) {
  return path.starts_with(directory) && path.size() > directory.size() &&
         path.find('/', directory.size()) == npos;
}

os::Fd open_name(const std::string& path) {
  return os::Fd(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
}

uint64_t shm_file_id(const os::Stat& status) {
  return status.st_ino ^ uint64_t { status.st_dev } << 40;
}

/// A terminal's number is reused as soon as it is closed, so its creation time is part of its id.
uint64_t terminal_id(const os::Stat& status) {
  return (status.st_ctim.tv_sec * 1'000'000'000ULL + status.st_ctim.tv_nsec) * 1'048'583 + status.st_ino;
}

CallResult open_shm_file(const Call& call, const std::string& path, int flags, mode_t mode,
                         SharedRecord& record) {
  if ((flags & O_CREAT) != 0) {
    const os::Fd made(open(path.c_str(), flags | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (made) {
      record.add_own(SharedRecord::Resource::shm_file, shm_file_id(os::status_of(made)));
      fchmod(made.get(),
             mode & ACCESSPERMS & ~static_cast<mode_t>(call.status_field("Umask", 8).value_or(0)));
    }
    if (made || errno != EEXIST || (flags & O_EXCL) != 0) return call.hand_over(made, flags);
  }
  const os::Fd name = open_name(path);
  if (!name) return CallResult::failure(errno);
  if (is_own_shm_file(os::status_of(name), record)) return call.reopen(name, flags);
  record.report(Denial::Kind::shared_memory, path);
  return CallResult::failure(EACCES);
}

/// The process whose memory /proc/N/mem or /proc/N/task/M/mem is.
std::optional<int64_t> owner_of_memory(std::string_view path) {
  if (!path.starts_with("/proc/") || !path.ends_with("/mem")) return std::nullopt;
  const Strings names = split(path, "/");
  const bool is_threads = names.size() == 5 && names[2] == "task" && parse_count(names[3]);
  return names.size() == 3 || is_threads ? parse_count(names[1]) : std::nullopt;
}

}  // namespace

CallResult open_own_file(const Call& call, SharedRecord& record) {
  const size_t first = call.first_path_argument();
  const std::string path = call.text_at(call.argument(first));
  const int flags = call.int_argument(first + 1);
  if ((flags & (O_PATH | O_DIRECTORY)) != 0) return CallResult::proceed();
  if (is_directly_in(shm_directory, path))
    return open_shm_file(call, path, flags, static_cast<mode_t>(call.argument(first + 2)), record);
  const std::optional<int64_t> process = owner_of_memory(path);
  if (!process && !is_directly_in(terminal_directory, path)) return CallResult::proceed();
  // The file is opened before it is checked, so that its name can't be pointed at another file in between.
  const os::Fd name = open_name(path);
  const bool is_own =
      name && (process ? is_descendant(*process)
                       : record.is_own(SharedRecord::Resource::terminal, terminal_id(os::status_of(name))));
  return is_own ? call.reopen(name, flags) : CallResult::proceed();
}

CallResult link_own_file(const Call& call, SharedRecord& record) {
  const size_t first = call.first_path_argument();
  const std::string from = call.text_at(call.argument(first));
  if (!is_directly_in(shm_directory, from)) return CallResult::proceed();
  const std::string to = call.text_at(call.argument(2 * first + 1));
  const os::Fd name = open_name(from);
  if (!name || !is_directly_in(shm_directory, to) || !is_own_shm_file(os::status_of(name), record))
    return CallResult::proceed();
  return CallResult::of(linkat(AT_FDCWD, handle_of(name).c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW));
}

CallResult unlink_own_file(const Call& call, SharedRecord& record) {
  const std::string path = call.text_at(call.argument(call.first_path_argument()));
  os::Stat status{};
  const bool is_own = is_directly_in(shm_directory, path) && lstat(path.c_str(), &status) == 0 &&
                      is_own_shm_file(status, record);
  return is_own ? CallResult::of(unlink(path.c_str())) : CallResult::proceed();
}

CallResult control_own_terminal(const Call& call, SharedRecord& record) {
  // Only a terminal's creator has its master side. The second check shows that the number was not reused
  // meanwhile.
  const int master = call.int_argument(0);
  const std::optional<int64_t> number = call.descriptor_field(master, "tty-index");
  const os::Fd name = number ? open_name(concat(terminal_directory, *number)) : os::Fd();
  if (!name || call.descriptor_field(master, "tty-index") != number) return CallResult::proceed();
  record.add_own(SharedRecord::Resource::terminal, terminal_id(os::status_of(name)));
  if (static_cast<uint32_t>(call.argument(1)) != TIOCGPTPEER) return CallResult::proceed();
  return call.reopen(name, call.int_argument(2));
}

bool is_own_shm_file(const os::Stat& status, SharedRecord& record) {
  return S_ISREG(status.st_mode) && record.is_own(SharedRecord::Resource::shm_file, shm_file_id(status));
}

void remove_own_shm_files(SharedRecord& record) {
  if (record.all_own(SharedRecord::Resource::shm_file).empty()) return;
  for (const os::DirectoryEntry& entry : os::list_directory(Path(shm_directory))) {
    const std::string path = concat(shm_directory, entry.name);
    if (os::Stat status{}; lstat(path.c_str(), &status) == 0 && is_own_shm_file(status, record))
      unlink(path.c_str());
  }
}

}  // namespace zero::broker
