#include "broker/proc_files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "broker/signalling.hpp"
#include "os/file.hpp"
#include "os/proc_entries.hpp"

namespace zero::broker {
namespace {

/// Empty for a file that is plainly elsewhere, which must be quick to tell: most are.
Path path_in_proc(const Call& call, const SupervisorRights& powers) try {
  std::string path = call.text_at(call.argument(call.first_path_argument()));
  if (powers.is_lister && !path.ends_with("cmdline")) return {};
  if (path == "/etc/mtab") return "/proc/mounts";
  if (!path.starts_with('/')) {
    // Asking for the directory takes a fifth of the time, and in /proc only config.gz is named like a.txt.
    const size_t dot = path.find('.', path.rfind('/') + 1);
    if (dot != npos && ascii::is_letter(path[dot + 1]) && !path.ends_with("config.gz")) return {};
    const int base = call.first_path_argument() == 1 ? call.int_argument(0) : AT_FDCWD;
    std::error_code bad_descriptor;
    const Path directory = std::filesystem::read_symlink(call.path_of_descriptor(base), bad_descriptor);
    if (bad_descriptor) return {};
    path = concat(directory, "/", path);
  }
  const Path normal = contains(path, "/proc/") ? Path(path).lexically_normal() : Path();
  return normal.native().starts_with("/proc/") ? normal : Path();
} catch (const SystemError&) {
  return {};
}

/// The names beneath /proc, without the links that mean something else to us than to the caller.
Strings names_for_us(const Call& call, const Path& path) {
  std::string rest = path.lexically_relative("/proc");
  if (is_one_of(cut(rest, '/').first, "mounts net")) rest.insert(0, "self/");
  const auto [first, others] = cut(rest, '/');
  if (!is_one_of(first, "self thread-self")) return split(rest, "/");
  return split(concat(call.status_field("Tgid").value_or(0), "/",
                      first == "self" ? "" : concat("task/", call.thread(), "/"), others),
               "/");
}

/// It follows no link, so the names say what the file is. It goes by the caller's mount, which may be
/// read-only where ours is not.
os::Fd open_by_names(const Call& call, const Strings& names) {
  return os::open_without_links(join(names, "/"), call.open_path(AT_FDCWD, "/proc", false).get());
}

}  // namespace

CallResult open_proc_file(const Call& call, const SupervisorRights& powers) {
  const Path path = path_in_proc(call, powers);
  if (path.empty()) return CallResult::proceed();
  const Strings names = names_for_us(call, path);
  // The file is opened before its process is checked, whose id could otherwise be reused in between.
  const os::Fd file = open_by_names(call, names);
  if (!file || !S_ISREG(os::status_of(file).st_mode)) return CallResult::proceed();
  const int flags = call.int_argument(call.first_path_argument() + 1);
  const std::optional<int64_t> process = parse_count(names.front());
  if (!process) return call.reopen(file, flags);

  const std::string& entry = names.at(names.at(1) == "task" ? 3 : 1);
  // The supervisor may have the right to trace a process that the command may not.
  const bool is_public = is_one_of(entry, os::public_proc_entries);
  if ((is_public && entry != "cmdline") || (!powers.is_lister && is_descendant(*process)))
    return call.reopen(file, flags);
  if (!is_public) return CallResult::proceed();
  // One with no secret is copied too, since the process may start another program before it is read.
  const os::Fd copy(memfd_create("cmdline", MFD_CLOEXEC));
  os::write_all(copy.get(), powers.mask_arguments(os::read_or_empty(handle_of(file))),
                "a masked command line");
  return call.reopen(copy, flags);
}

}  // namespace zero::broker
