#include "sandbox/landlock.hpp"

#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.hpp"
#include "os/file.hpp"

namespace zero::sandbox {
namespace {

// Spelled out, since the kernel that runs us may be newer than the headers that built us.
constexpr uint64_t right_to_reparent = 1U << 13;
constexpr uint64_t right_to_truncate = 1U << 14;
constexpr uint64_t scope_signals = 1U << 1;
struct Attributes {
  uint64_t handled_file_rights;
  uint64_t handled_network_rights;
  uint64_t scopes;
};

constexpr uint64_t rights_on_a_file =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | right_to_truncate;
constexpr uint64_t rights_to_make_devices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

/// Executing needs no right of its own, as the kernel must read a program to run it.
uint64_t handled_rights() {
  uint64_t rights = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |
                    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
                    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM | rights_to_make_devices;
  if (landlock_abi() >= 2) rights |= right_to_reparent;
  if (landlock_abi() >= abi_with_truncation) rights |= right_to_truncate;
  return rights;
}

}  // namespace

int landlock_abi() {
  static const long abi = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return static_cast<int>(std::max(abi, 0L));
}

Ruleset::Ruleset() {
  const Attributes attributes{.handled_file_rights = handled_rights(),
                              .scopes = landlock_abi() >= abi_with_signal_scope ? scope_signals : 0};
  fd_ = os::Fd(static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!fd_) throw SystemError("cannot make a Landlock ruleset");
}

void Ruleset::grant(const os::Fd& file, Treatment treatment) const {
  if (treatment == Treatment::hidden) return;
  uint64_t rights = LANDLOCK_ACCESS_FS_READ_FILE;
  if (treatment == Treatment::writable) rights = handled_rights() & ~rights_to_make_devices;
  if (!S_ISDIR(os::status_of(file).st_mode)) rights &= rights_on_a_file;
  const landlock_path_beneath_attr rule{.allowed_access = rights, .parent_fd = file.get()};
  // EBADFD is for a file of the kernel's internal file systems, which Landlock doesn't restrict.
  if (syscall(SYS_landlock_add_rule, fd_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0 &&
      errno != EBADFD) {
    throw SystemError("cannot add a Landlock rule");
  }
}

void Ruleset::grant(const Path& path, Treatment treatment) const {
  if (const os::Fd file = os::open_without_links(path)) grant(file, treatment);
}

void Ruleset::enforce() const {
  if (syscall(SYS_landlock_restrict_self, fd_.get(), 0) != 0) throw SystemError("cannot enforce Landlock");
}

}  // namespace zero::sandbox
