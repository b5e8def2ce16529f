#include "os/socket_pair.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/error.hpp"

namespace zero::os {
namespace {

/// Bytes, with room for one descriptor.
struct Envelope {
  iovec body;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &body, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

SocketPair::SocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw SystemError("cannot make a socket pair");
  parent = Fd(ends[0]);
  child = Fd(ends[1]);
}

bool send_packet(int socket, std::string_view bytes, int descriptor, int flags, uint64_t pass) {
  Envelope envelope{{const_cast<char*>(bytes.data()), bytes.size()}};
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  *header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  if (descriptor < 0) envelope.message.msg_controllen = 0;
  return TEMP_FAILURE_RETRY(syscall(SYS_sendmsg, socket, &envelope.message, flags | MSG_NOSIGNAL, pass)) >= 0;
}

Packet receive_packet(int socket) {
  std::array<char, largest_packet> buffer;
  Envelope envelope{{buffer.data(), buffer.size()}};
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC));
  if (size <= 0) return {};
  Packet packet{std::string(buffer.data(), size)};
  // A peer in the sandbox may send more descriptors than one, and those that fit must be closed.
  const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  for (size_t at = 0; header && header->cmsg_type == SCM_RIGHTS && CMSG_LEN(at) < header->cmsg_len;
       at += sizeof(int)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(header) + at, sizeof number);
    packet.descriptor = Fd(number);
  }
  return packet;
}

void send_descriptor(const Fd& socket, const Fd& sent, uint64_t pass) {
  if (!send_packet(socket.get(), ".", sent.get(), 0, pass)) throw SystemError("cannot pass a descriptor");
}

}  // namespace zero::os
