#include "sandbox/supervisor.hpp"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>

#include "base/error.hpp"
#include "sandbox/metadata.hpp"
#include "sandbox/signalling.hpp"

namespace zero::sandbox {

void answer_referred_call(const os::Fd& listener, const Places& places) {
  seccomp_notif request{};
  if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;  // the caller has died
  seccomp_notif_resp response{.id = request.id};
  try {
    if (std::ranges::count(signalling_calls(), request.data.nr) == 0) {
      change_metadata(request, places);
    } else if (signal_stays_inside(request)) {
      response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;  // safe, as its target is in a register
    } else {
      response.error = -EPERM;
    }
  } catch (const SystemError& error) {
    response.error = -error.number();
  } catch (const std::exception&) {
    response.error = -EPERM;
  }
  ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace zero::sandbox
