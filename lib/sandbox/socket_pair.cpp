#include "sandbox/socket_pair.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace zero::sandbox {
namespace {

/// One byte, with room for one descriptor.
struct DescriptorMessage {
  char byte = 0;
  iovec body{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &body, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

SocketPair::SocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw SystemError("cannot make a socket pair");
  }
  parent = os::Fd(ends[0]);
  child = os::Fd(ends[1]);
}

void send_descriptor(const os::Fd& socket, const os::Fd& sent, uint64_t pass) {
  DescriptorMessage envelope;
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(sizeof(int));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  const int number = sent.get();
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  if (syscall(SYS_sendmsg, socket.get(), &envelope.message, MSG_NOSIGNAL, pass) < 0)
    throw SystemError("cannot pass a descriptor");
}

os::Fd receive_descriptor(const os::Fd& socket) {
  DescriptorMessage envelope;
  if (TEMP_FAILURE_RETRY(recvmsg(socket.get(), &envelope.message, MSG_CMSG_CLOEXEC)) <= 0) return {};
  int number = -1;
  if (cmsghdr* header = CMSG_FIRSTHDR(&envelope.message))
    std::memcpy(&number, CMSG_DATA(header), sizeof number);
  return os::Fd(number);
}

}  // namespace zero::sandbox
