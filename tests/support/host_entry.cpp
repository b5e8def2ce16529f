#include "support/host_entry.hpp"

#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "os/fd.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

void check(long result, std::string_view what) {
  if (result != 0) throw SystemError(concat("cannot ", what, " for the test's host"));
}

void borrow(const Path& from, const Path& to) {
  check(mount(from.c_str(), to.c_str(), nullptr, MS_BIND | MS_REC, nullptr), concat("borrow ", from));
  check(mount(nullptr, to.c_str(), nullptr, MS_BIND | MS_REMOUNT | MS_RDONLY, nullptr),
        concat("seal ", from));
}

/// The disk and the console are /dev/zero and /dev/null under other names.
void make_devices(const Path& dev) {
  check(mount("tmpfs", dev.c_str(), "tmpfs", 0, "mode=755"), "mount /dev");
  const std::map<std::string, unsigned> minors{{"null", 3},    {"zero", 5}, {"full", 7},   {"random", 8},
                                               {"urandom", 9}, {"vda", 5},  {"console", 3}};
  const mode_t mask = umask(0);
  for (const auto& [name, minor] : minors) {
    check(mknod((dev / name).c_str(), S_IFCHR | DEFFILEMODE, makedev(1, minor)), "make a device");
  }
  check(mkdir((dev / "shm").c_str(), ALLPERMS & ~(S_ISUID | S_ISGID)), "make /dev/shm");
  check(mknod((dev / "shm/hosts").c_str(), S_IFREG | DEFFILEMODE, 0), "make shared memory");
  umask(mask);
  std::filesystem::create_directory(dev / "pts");
  check(mount("devpts", (dev / "pts").c_str(), "devpts", 0, "newinstance,ptmxmode=666"), "mount /dev/pts");
  std::filesystem::create_symlink("pts/ptmx", dev / "ptmx");
  std::filesystem::create_symlink("/proc/self/fd", dev / "fd");
  std::filesystem::create_symlink("fd/1", dev / "stdout");
}

void change_root(const Path& root) {
  check(unshare(CLONE_NEWNS | CLONE_NEWIPC | CLONE_NEWUTS), "make namespaces");
  check(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "detach the mounts");
  check(mount(root.c_str(), root.c_str(), nullptr, MS_BIND, nullptr), "mount the root");
  borrow("/usr", root / "usr");
  borrow(zero_binary(), root / "opt/bin/zero");
  if (std::filesystem::exists("/etc/alternatives")) borrow("/etc/alternatives", root / "etc/alternatives");
  make_devices(root / "dev");
  check(mount("proc", (root / "proc").c_str(), "proc", 0, nullptr), "mount /proc");
  check(chdir(root.c_str()) || syscall(SYS_pivot_root, ".", ".") || umount2(".", MNT_DETACH), "change root");
}

void forbid(const std::vector<int>& calls, int error) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_attr_set(filter, SCMP_FLTATR_CTL_NNP, 0);
  seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
  for (const int call : calls) seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), call, 0);
  check(seccomp_load(filter), "install a filter");
  seccomp_release(filter);
}

/// No call is ever referred to it, but while it is open no descendant can have another.
int take_listener() {
  sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  const sock_fprog program{1, &allow};
  const long listener =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
  check(listener < 0, "take the seccomp listener");
  return static_cast<int>(listener);
}

void limit_kernel(Kernel kernel) {
  if (kernel == Kernel::no_namespaces || kernel == Kernel::container || kernel == Kernel::neither ||
      kernel == Kernel::no_tracing) {
    forbid({SYS_unshare, SYS_setns, SYS_mount, SYS_mount_setattr, SYS_open_tree}, EPERM);
  }
  if (kernel == Kernel::container) forbid({SYS_pidfd_getfd}, EPERM);
  if (kernel == Kernel::no_tracing)
    forbid({SYS_pidfd_getfd, SYS_process_vm_readv, SYS_process_vm_writev}, EPERM);
  if (kernel == Kernel::unusable_namespaces) forbid({SYS_mount}, EACCES);
  if (kernel == Kernel::no_landlock || kernel == Kernel::neither)
    forbid({SYS_landlock_create_ruleset}, ENOSYS);
}

void start_bystander(int kept) {
  prctl(PR_SET_DUMPABLE, 1);
  prctl(PR_SET_NAME, "bystander");
  if (fork() != 0) return;
  os::close_other_descriptors({kept});
  while (true) pause();
}

}  // namespace

void enter_host(const Path& root, SetUp set_up) {
  change_root(root);
  limit_kernel(set_up.kernel);
  const int listener = set_up.kernel == Kernel::intercepted ? take_listener() : -1;
  if (set_up.user == User::nobody) {
    check(setgroups(0, nullptr) || setgid(nobody_id) || setuid(nobody_id), "become nobody");
  }
  check(shmget(1, 1, IPC_CREAT | DEFFILEMODE) < 0, "make a shared segment");
  start_bystander(listener);
}

}  // namespace zero::test
