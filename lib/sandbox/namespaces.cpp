#include "sandbox/namespaces.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "os/socket_pair.hpp"
#include "sandbox/capabilities.hpp"
#include "sandbox/view.hpp"

namespace zero::sandbox {
namespace {

bool is_privileged() {
  return has_capability(CAP_SYS_ADMIN) && has_capability(CAP_SYS_CHROOT) && has_capability(CAP_NET_ADMIN);
}

bool setting_is(const char* file, char value) {
  const os::Fd setting(open(file, O_RDONLY | O_CLOEXEC));
  char first = 0;
  return read(setting.get(), &first, 1) == 1 && first == value;
}

os::Fd open_or_throw(const std::string& path, int flags) {
  os::Fd file(open(path.c_str(), flags | O_CLOEXEC));
  if (!file) throw SystemError("cannot open " + path);
  return file;
}

void unshare_or_throw(int kinds) {
  if (unshare(kinds) != 0) throw SystemError("cannot make namespaces");
}

void enter_own_user_namespace() {
  const std::array<std::pair<std::string, std::string>, 3> settings{
      {{"/proc/self/setgroups", "deny"},
       {"/proc/self/uid_map", concat(geteuid(), " ", geteuid(), " 1")},
       {"/proc/self/gid_map", concat(getegid(), " ", getegid(), " 1")}}};
  prctl(PR_SET_DUMPABLE, 1);  // or those files belong to root
  unshare_or_throw(CLONE_NEWUSER);
  for (const auto& [path, text] : settings) os::write_all(open_or_throw(path, O_WRONLY).get(), text, path);
}

void raise_loopback() {
  const os::Fd any_socket(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{};
  std::string_view("lo").copy(request.ifr_name, IFNAMSIZ);
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  if (ioctl(any_socket.get(), SIOCSIFFLAGS, &request) != 0) throw SystemError("cannot bring up loopback");
}

void enter_each(const std::vector<os::Fd>& namespaces) {
  for (const os::Fd& one : namespaces) {
    if (setns(one.get(), 0) != 0) throw SystemError("cannot enter the sandbox");
  }
}

}  // namespace

bool namespaces_look_possible() {
  // With these arguments both calls do nothing and fail with EINVAL, unless they are filtered or missing.
  const bool calls_work = unshare(CLONE_NEWUSER | CLONE_PARENT) != 0 && errno == EINVAL &&
                          mount_setattr(-1, "", ~0U, nullptr, 0) != 0 && errno == EINVAL;
  if (!calls_work || is_privileged()) return calls_work;
  return access("/proc/self/ns/user", F_OK) == 0 && !setting_is("/proc/sys/user/max_user_namespaces", '0') &&
         !setting_is("/proc/sys/kernel/unprivileged_userns_clone", '0') &&
         !setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", '1');
}

Namespaces::Namespaces(const Layout& layout, bool own_network, const std::optional<Ruleset>& ruleset) {
  const bool own_users = has_own_users_ = !is_privileged();
  // The subreaper joins the network too, since it makes the command's sockets.
  Strings parents_kinds;
  if (own_users) parents_kinds.emplace_back("user");
  if (layout.has_own_processes) parents_kinds.emplace_back("pid");
  if (own_network) parents_kinds.emplace_back("net");
  const Strings childs_kinds{"mnt", "ipc"};
  os::SocketPair channel;
  os::Program init;
  init.before_fork = [&] {
    if (own_users) enter_own_user_namespace();
    if (layout.has_own_processes) unshare_or_throw(CLONE_NEWPID);
  };
  init.before_exec = [&] {
    unshare_or_throw(CLONE_NEWNS | CLONE_NEWIPC | (own_network ? CLONE_NEWNET : 0));
    if (own_network) raise_loopback();
    const os::Fd tmp_overlay = build_view(layout);
    if (ruleset) grant_view(layout, *ruleset);
    for (const Strings& kinds : {parents_kinds, childs_kinds}) {
      for (const std::string& kind : kinds) {
        os::send_descriptor(channel.child, open_or_throw("/proc/self/ns/" + kind, O_RDONLY));
      }
    }
    os::send_descriptor(channel.child, open_or_throw("/", O_PATH));
    serve_as_init(channel.child, layout, tmp_overlay);
  };
  init_.emplace(init, os::StandardFds());

  channel.child = os::Fd();
  control_ = std::move(channel.parent);
  while (for_parent_.size() < parents_kinds.size()) for_parent_.push_back(os::receive_descriptor(control_));
  while (for_child_.size() < childs_kinds.size()) for_child_.push_back(os::receive_descriptor(control_));
  root_ = os::receive_descriptor(control_);
  if (!root_) throw Error("the sandbox's first process died");
}

void Namespaces::join_as_parent() const {
  enter_each(for_parent_);
}

void Namespaces::join_as_child() const {
  enter_each(for_child_);
  // Joining a mount namespace leads to its top, which lies outside the view if we run in a chroot.
  if (fchdir(root_.get()) != 0 || chroot(".") != 0) throw SystemError("cannot enter the sandbox");
}

void Namespaces::tell(InitRequest request, std::string_view details) const {
  const std::string message = concat(static_cast<char>(request), details);
  TEMP_FAILURE_RETRY(send(control_.get(), message.data(), message.size(), MSG_NOSIGNAL));
}

void Namespaces::ask(InitRequest request) const {
  tell(request, "");
  // No signal may cut this short, and the first process bounds the wait.
  std::array<char, KiB> answer;
  const ssize_t size = TEMP_FAILURE_RETRY(recv(control_.get(), answer.data(), answer.size(), 0));
  if (size <= 0 && request == InitRequest::renew_covers) throw Error("the sandbox's first process died");
  if (size > 1) throw Error(concat("cannot hide a secret: ", std::string_view(answer.data() + 1, size - 1)));
}

}  // namespace zero::sandbox
