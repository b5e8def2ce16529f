#include "broker/socket_table.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/sysmacros.h>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>

#include <array>
#include <cstring>

#include "base/text.hpp"
#include "broker/call.hpp"
#include "os/file.hpp"

namespace zero::broker {
namespace {

template <typename Value>
Value start_of(std::string_view bytes) {
  Value value{};
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

void skip_aligned(std::string_view& bytes, size_t size) {
  bytes.remove_prefix(std::min<size_t>(bytes.size(), NLMSG_ALIGN(size)));
}

uint32_t kernel_device(uint64_t major_number, uint64_t minor_number) {
  return static_cast<uint32_t>(major_number << 20 | minor_number);
}

/// The device of the file system itself. On Btrfs and overlays, stat gives another.
uint32_t device_of_mount(const os::Fd& file) {
  const std::string mount =
      concat(field_in(concat("/proc/self/fdinfo/", file.get()), "mnt_id").value_or(-1), " ");
  // The file may have been reached through the mounts of a command, which is a child of ours.
  const os::Fd children(open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC));
  Strings processes =
      children ? split(os::read_all(children.get(), MiB, "a list of children"), " ") : Strings();
  processes.emplace_back("self");
  for (const std::string& process : processes) {
    const os::Fd table(open(concat("/proc/", process, "/mountinfo").c_str(), O_RDONLY | O_CLOEXEC));
    for (const std::string& line :
         split(table ? os::read_all(table.get(), 64 * MiB, "the mounts") : "", "\n")) {
      if (!line.starts_with(mount)) continue;
      const Strings fields = split(line, " :");
      return kernel_device(parse_count(fields.at(2)).value_or(0), parse_count(fields.at(3)).value_or(0));
    }
  }
  return 0;
}

}  // namespace

/// Returns whether the list was complete.
template <typename Request, typename Take>
bool SocketTable::dump(const Request& request, Take take) {
  if (!netlink_) netlink_ = os::Fd(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  const struct {
    nlmsghdr header;
    Request body;
  } message{{sizeof message, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP}, request};
  if (send(netlink_.get(), &message, sizeof message, 0) < 0) return false;
  std::array<char, 32 * KiB> buffer;
  for (ssize_t size = 0; (size = recv(netlink_.get(), buffer.data(), buffer.size(), 0)) > 0;) {
    for (std::string_view rest(buffer.data(), size); !rest.empty();) {
      const auto header = start_of<nlmsghdr>(rest);
      if (header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return header.nlmsg_type == NLMSG_DONE;
      take(rest.substr(sizeof header, header.nlmsg_len - sizeof header));
      skip_aligned(rest, header.nlmsg_len);
    }
  }
  netlink_ = os::Fd();
  return false;
}

template <typename Matches>
SocketTable::Inodes SocketTable::unix_sockets(uint32_t shown, uint16_t attribute, Matches matches) {
  Inodes inodes;
  const unix_diag_req request{.sdiag_family = AF_UNIX, .udiag_states = ~0U, .udiag_show = shown};
  const bool is_complete = dump(request, [&](std::string_view message) {
    const auto socket = start_of<unix_diag_msg>(message);
    // An accepted connection has its server's name. A datagram socket counts as connected once it has a
    // client.
    if (socket.udiag_type != SOCK_DGRAM && socket.udiag_state == TCP_ESTABLISHED) return;
    for (skip_aligned(message, sizeof socket); message.size() >= sizeof(nlattr);) {
      const auto header = start_of<nlattr>(message);
      if (header.nla_type == attribute &&
          matches(message.substr(sizeof header, header.nla_len - sizeof header)))
        inodes.push_back(socket.udiag_ino);
      skip_aligned(message, std::max<size_t>(header.nla_len, sizeof header));
    }
  });
  return is_complete ? inodes : Inodes();
}

SocketTable::Inodes SocketTable::bound_to_file(const os::Fd& file) {
  const os::Stat status = os::status_of(file);
  const uint32_t device = kernel_device(major(status.st_dev), minor(status.st_dev));
  return unix_sockets(UDIAG_SHOW_VFS, UNIX_DIAG_VFS, [&](std::string_view value) {
    const auto name = start_of<unix_diag_vfs>(value);
    return name.udiag_vfs_ino == static_cast<uint32_t>(status.st_ino) &&
           (name.udiag_vfs_dev == device || name.udiag_vfs_dev == device_of_mount(file));
  });
}

SocketTable::Inodes SocketTable::bound_to_abstract_name(std::string_view name) {
  return unix_sockets(UDIAG_SHOW_NAME, UNIX_DIAG_NAME, [&](std::string_view value) { return value == name; });
}

SocketTable::Inodes SocketTable::bound_to_port(int protocol, uint16_t port) {
  Inodes inodes;
  for (const uint8_t family : {uint8_t{AF_INET}, uint8_t{AF_INET6}}) {
    const inet_diag_req_v2 request{.sdiag_family = family,
                                   .sdiag_protocol = static_cast<uint8_t>(protocol),
                                   .idiag_states = protocol == IPPROTO_TCP ? 1U << TCP_LISTEN : ~0U};
    const bool is_complete = dump(request, [&](std::string_view message) {
      const auto socket = start_of<inet_diag_msg>(message);
      if (ntohs(socket.id.idiag_sport) == port) inodes.push_back(socket.idiag_inode);
    });
    if (!is_complete) return {};
  }
  return inodes;
}

}  // namespace zero::broker
