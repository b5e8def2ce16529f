#include "broker/filter.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/netlink.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "broker/ipc.hpp"
#include "broker/metadata.hpp"
#include "broker/signalling.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/random.hpp"

namespace zero::broker {
namespace {

constexpr uint32_t referred = SCMP_ACT_NOTIFY;
constexpr uint32_t denied = SCMP_ACT_ERRNO(EPERM);
/// For a call that programs can do without: told that the kernel lacks it, they take an older way.
constexpr uint32_t absent = SCMP_ACT_ERRNO(ENOSYS);

/// The kernel ignores the upper half of an int argument, so a comparison must too.
scmp_arg_cmp masked(unsigned argument, uint32_t mask, uint32_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

scmp_arg_cmp equals(unsigned argument, uint64_t value) {
  return masked(argument, UINT32_MAX, static_cast<uint32_t>(value));
}

class SeccompRules {
 public:
  SeccompRules() : context_(seccomp_init(SCMP_ACT_ALLOW), seccomp_release) {
    if (!context_) throw Error("cannot make a seccomp filter");
    // Another ABI, such as i386 on x86-64, numbers its calls differently and would pass every rule.
    seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
  }

  void add(uint32_t action, int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    check(seccomp_rule_add_array(context_.get(), action, call, static_cast<unsigned>(conditions.size()),
                                 conditions.begin()));
  }

  /// A name that this architecture lacks is skipped.
  void add(uint32_t action, std::string_view names, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    for (const std::string& name : split(names, " ")) {
      if (const int call = seccomp_syscall_resolve_name(name.c_str()); call >= 0)
        add(action, call, conditions);
    }
  }

  std::vector<sock_filter> compile() const {
    const os::Fd file(memfd_create("filter", MFD_CLOEXEC));
    check(seccomp_export_bpf(context_.get(), file.get()));
    const std::string bytes = os::read_at(file, 0, os::status_of(file).st_size, "the seccomp filter");
    std::vector<sock_filter> program(bytes.size() / sizeof(sock_filter));
    std::memcpy(program.data(), bytes.data(), program.size() * sizeof(sock_filter));
    return program;
  }

 private:
  static void check(int result) {
    if (result < 0) throw SystemError("cannot make a seccomp filter", -result);
  }

  std::unique_ptr<void, void (*)(void*)> context_;
};

void deny_ways_around(SeccompRules& rules) {
  // io_uring does its work without system calls. The arguments of clone3 are out of a filter's sight.
  rules.add(absent, "io_uring_setup io_uring_enter io_uring_register clone3");
  // A handle opens a file whatever covers its name, and keyrings hold the user's credentials.
  rules.add(denied, "open_by_handle_at add_key request_key keyctl bpf perf_event_open userfaultfd");
  // A new user namespace would bring new capabilities. Every other kind needs one of those.
  for (const int call : {SCMP_SYS(unshare), SCMP_SYS(clone)}) {
    rules.add(denied, call, {masked(0, CLONE_NEWUSER, CLONE_NEWUSER)});
  }
  rules.add(denied, "setns");
  for (const uint64_t typing : {TIOCSTI, TIOCLINUX}) rules.add(denied, SCMP_SYS(ioctl), {equals(1, typing)});
}

constexpr uint32_t type_bits = 0xf;

scmp_arg_cmp family_is(int family) {
  return SCMP_A0(SCMP_CMP_EQ, static_cast<scmp_datum_t>(family));
}

void allow_only_families(SeccompRules& rules, const std::vector<int>& families) {
  for (int family = 0; family < AF_NETLINK; ++family) {
    if (std::ranges::count(families, family) == 0) rules.add(denied, SCMP_SYS(socket), {family_is(family)});
  }
  rules.add(denied, SCMP_SYS(socket), {SCMP_A0(SCMP_CMP_GT, AF_NETLINK)});
  // Netlink lists addresses and connections. This protocol of it talks to other processes instead.
  rules.add(denied, SCMP_SYS(socket), {family_is(AF_NETLINK), equals(2, NETLINK_USERSOCK)});
  rules.add(denied, SCMP_SYS(socketpair), {SCMP_A0(SCMP_CMP_NE, AF_UNIX)});
}

/// One end of a datagram pair can still send to any address.
void on_datagram_pairs(SeccompRules& rules, uint32_t action) {
  for (const int type : {SOCK_DGRAM, SOCK_RAW})
    rules.add(action, SCMP_SYS(socketpair), {family_is(AF_UNIX), masked(1, type_bits, type)});
}

void refer_sockets(SeccompRules& rules, const FilterOptions& options, uint64_t pass) {
  allow_only_families(rules, {AF_UNIX, AF_INET, AF_INET6});
  if (options.reaches_host_sockets && !options.uses_secrets) return;
  rules.add(referred, SCMP_SYS(socket), {family_is(AF_UNIX)});
  if (options.shares_closed_network() || !options.can_borrow) {
    for (const int family : {AF_INET, AF_INET6}) rules.add(referred, SCMP_SYS(socket), {family_is(family)});
  }
  rules.add(referred, "connect");
  if (options.can_borrow) {
    rules.add(referred, "sendmmsg");
    rules.add(referred, SCMP_SYS(sendmsg), {SCMP_A3(SCMP_CMP_NE, pass)});
    rules.add(referred, SCMP_SYS(sendto), {SCMP_A4(SCMP_CMP_NE, 0)});
    rules.add(referred, SCMP_SYS(clone),
              {masked(0, CLONE_NEWUSER | CLONE_FILES | CLONE_THREAD, CLONE_FILES)});
    return;
  }
  rules.add(referred, "listen");
  on_datagram_pairs(rules, referred);
  // With this flag a send connects.
  constexpr uint32_t unsupported = SCMP_ACT_ERRNO(EOPNOTSUPP);
  rules.add(unsupported, "sendto sendmmsg", {masked(3, MSG_FASTOPEN, MSG_FASTOPEN)});
  rules.add(unsupported, "sendmsg", {masked(2, MSG_FASTOPEN, MSG_FASTOPEN)});
}

void deny_sockets(SeccompRules& rules, const FilterOptions& options) {
  std::vector<int> families;
  if (!options.shares_closed_network()) families = {AF_INET, AF_INET6};
  options.reaches_host_sockets ? families.push_back(AF_UNIX) : on_datagram_pairs(rules, denied);
  allow_only_families(rules, families);
}

/// A referred call can fail with EINTR where the real one never does, so this leaves out the common opens:
/// those that only read, and those that only write or truncate, unless the options ask for them.
void refer_own_files(SeccompRules& rules, const FilterOptions& options) {
  const auto refer_opens = [&](uint32_t mask, uint32_t flags) {
    rules.add(referred, "open", {masked(1, mask | O_TRUNC, flags)});
    rules.add(referred, "openat", {masked(2, mask | O_TRUNC, flags)});
    if ((flags & O_CREAT) == 0 && !options.refers_all_writes) return;
    rules.add(referred, "open", {masked(1, mask | O_TRUNC, flags | O_TRUNC)});
    rules.add(referred, "openat", {masked(2, mask | O_TRUNC, flags | O_TRUNC)});
  };
  if (options.refers_all_writes) {
    for (const uint32_t mode : {O_WRONLY, O_RDWR}) refer_opens(O_ACCMODE, mode);
    rules.add(referred, "link linkat unlink unlinkat");
  } else {
    refer_opens(O_ACCMODE | O_CREAT, O_RDWR);
    for (const uint32_t flag : {O_EXCL, O_NOFOLLOW})
      refer_opens(O_ACCMODE | O_CREAT | flag, O_RDWR | O_CREAT | flag);
    // The C library uses the older calls where there are any, and rm -r the newer.
    rules.add(referred, seccomp_syscall_resolve_name("unlink") >= 0 ? "link unlink" : "linkat unlinkat");
  }
  for (const uint64_t request : {uint64_t{TIOCSPTLCK}, uint64_t{TIOCGPTPEER}})
    rules.add(referred, SCMP_SYS(ioctl), {equals(1, request)});
  // The supervisor can't read the arguments of a process that is not dumpable, as gpg-agent makes itself.
  rules.add(SCMP_ACT_ERRNO(0), SCMP_SYS(prctl), {equals(0, PR_SET_DUMPABLE)});
}

void refer_reads(SeccompRules& rules) {
  constexpr uint32_t other_purposes = O_ACCMODE | O_CREAT | O_TRUNC | O_DIRECTORY | O_PATH;
  rules.add(referred, "open", {masked(1, other_purposes, O_RDONLY)});
  rules.add(referred, "openat", {masked(2, other_purposes, O_RDONLY)});
}

/// What read-only mounts would stop, and Landlock doesn't.
void restrict_metadata(SeccompRules& rules, uint32_t judged) {
  for (const int call : metadata_calls()) rules.add(judged, call);
  rules.add(denied, "utime utimes futimesat");
  // Too new for libseccomp to name: fchmodat2, setxattrat, removexattrat, file_setattr.
  for (const int call : {452, 463, 466, 469}) rules.add(absent, call);

  // These work on a file that is open only for reading. They are matched by type and number, in any size.
  constexpr uint32_t type_and_number = 0xffff;
  constexpr std::array<uint64_t, 7> changing{FS_IOC_SETFLAGS,
                                             FS_IOC_SETVERSION,
                                             FS_IOC_FSSETXATTR,
                                             FS_IOC_SET_ENCRYPTION_POLICY,
                                             _IO('f', 4) /* ext4's generation */,
                                             _IO('f', 9) /* ext4's migration */,
                                             _IO('f', 133) /* fs-verity */};
  for (const uint64_t request : changing) {
    rules.add(denied, SCMP_SYS(ioctl), {masked(1, type_and_number, request & type_and_number)});
  }
  // Btrfs makes, destroys and flags subvolumes and snapshots.
  for (const int number : {1, 14, 15, 23, 24, 26, 37, 63}) {
    rules.add(denied, SCMP_SYS(ioctl), {masked(1, type_and_number, _IO(0x94, number))});
  }
}

void restrict_truncation(SeccompRules& rules) {
  rules.add(denied, "truncate");
  rules.add(absent, "openat2");
  for (const uint32_t without_writing : {O_RDONLY, O_ACCMODE}) {
    rules.add(denied, "open", {masked(1, O_ACCMODE | O_TRUNC, without_writing | O_TRUNC)});
    rules.add(denied, SCMP_SYS(openat), {masked(2, O_ACCMODE | O_TRUNC, without_writing | O_TRUNC)});
  }
}

void restrict_signals(SeccompRules& rules, uint32_t judged) {
  for (const int call : signalling_calls()) rules.add(judged, call);
  rules.add(absent, "pidfd_send_signal");
  // The owner of a descriptor gets a signal of the caller's choice when it is ready.
  for (const int request : {F_SETOWN, F_SETOWN_EX}) rules.add(denied, SCMP_SYS(fcntl), {equals(1, request)});
  for (const int request : {FIOSETOWN, SIOCSPGRP}) rules.add(denied, SCMP_SYS(ioctl), {equals(1, request)});
}

void make_up_for_namespaces(SeccompRules& rules, const FilterOptions& options, bool is_supervised) {
  const uint32_t judged = is_supervised ? referred : denied;
  restrict_metadata(rules, judged);
  if (!options.landlock_covers_truncation) restrict_truncation(rules);
  if (is_supervised) refer_own_files(rules, options);
  for (const int call : ipc_calls()) rules.add(judged, call);
  rules.add(denied, "mq_open mq_unlink");
}

void protect_other_processes(SeccompRules& rules, const FilterOptions& options, uint32_t judged) {
  if (!options.landlock_covers_signals) restrict_signals(rules, judged);
  rules.add(judged, "sched_setaffinity sched_setscheduler sched_setparam sched_setattr",
            {SCMP_A0(SCMP_CMP_NE, 0)});
  // These two may also name a group, or all the processes of a user.
  for (const auto& [call, one_process] : {std::pair{"setpriority", 0}, {"ioprio_set", 1}}) {
    for (int whom = 0; whom <= 3; ++whom) {
      whom == one_process ? rules.add(judged, call, {equals(0, whom), SCMP_A1(SCMP_CMP_NE, 0)})
                          : rules.add(denied, call, {equals(0, whom)});
    }
  }
  // Lowering another process's limits can kill it.
  rules.add(denied, SCMP_SYS(prlimit64), {SCMP_A0(SCMP_CMP_NE, 0), SCMP_A2(SCMP_CMP_NE, 0)});
}

std::vector<sock_filter> compile_filter(const FilterOptions& options,
                                        std::optional<uint64_t> pass_to_supervisor) {
  const bool is_supervised = pass_to_supervisor.has_value();
  SeccompRules rules;
  deny_ways_around(rules);
  is_supervised ? refer_sockets(rules, options, *pass_to_supervisor) : deny_sockets(rules, options);
  if (is_supervised && options.writes_workspace) rules.add(referred, NameChanges::calls);
  if (is_supervised && options.refers_all_reads) refer_reads(rules);
  if (!options.has_namespaces) make_up_for_namespaces(rules, options, is_supervised);
  if (!options.has_own_processes) protect_other_processes(rules, options, is_supervised ? referred : denied);
  if (is_supervised && options.has_gatekeeper) rules.add(referred, "execve execveat");
  // Netlink would list the host's addresses and connections.
  if (!options.sees_host && !options.has_own_network())
    rules.add(denied, SCMP_SYS(socket), {family_is(AF_NETLINK)});
  return rules.compile();
}

int load_filter(const std::vector<sock_filter>& program, unsigned long flags) {
  const sock_fprog header{static_cast<unsigned short>(program.size()),
                          const_cast<sock_filter*>(program.data())};
  return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &header));
}

/// Empty if that fails.
os::Fd load_with_listener(const std::vector<sock_filter>& program) {
  constexpr unsigned long listen = SECCOMP_FILTER_FLAG_NEW_LISTENER;
  constexpr unsigned long wait_uninterrupted = 1U << 5;  // since Linux 5.19
  os::Fd listener(load_filter(program, listen | wait_uninterrupted));
  return listener ? std::move(listener) : os::Fd(load_filter(program, listen));
}

/// A supervisor finds its callers in /proc, which may be missing, or that of another PID namespace.
bool proc_is_ours() {
  std::error_code absent;
  return std::filesystem::read_symlink("/proc/self", absent) == concat(getpid());
}

}  // namespace

bool has_seccomp() {
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, nullptr) != 0 && errno == EFAULT;
}

bool can_refer_calls() {
  static const bool can_listen = prctl(PR_GET_SECCOMP) == 0 || [] {
    // Only a try tells, and a filter can't be taken off again.
    const pid_t child = os::fork_or_throw(true);
    if (child == 0) {
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
      _exit(load_with_listener({BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}) ? 0 : 1);
    }
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0;
  }();
  return can_listen && proc_is_ours();
}

os::Fd refer_only_reads() {
  SeccompRules rules;
  refer_reads(rules);
  os::Fd listener = load_with_listener(rules.compile());
  if (!listener) throw SystemError("cannot install the seccomp filter");
  return listener;
}

Filter::Filter(const FilterOptions& options) : options_(options), pass_(os::random_below(UINT64_MAX)) {
  if (proc_is_ours()) program_ = compile_filter(options, pass_);
}

os::Fd Filter::install() const {
  if (os::Fd listener = program_.empty() ? os::Fd() : load_with_listener(program_)) return listener;
  // A process can have only one seccomp listener, and an outer sandbox may have taken it.
  if (load_filter(compile_filter(options_, std::nullopt), 0) != 0)
    throw SystemError("cannot install the seccomp filter");
  return {};
}

}  // namespace zero::broker
