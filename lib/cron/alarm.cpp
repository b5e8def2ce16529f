#include "cron/alarm.hpp"

#include <sys/inotify.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/wait.hpp"

namespace zero::cron {

Alarm::Alarm(const Path& directory, std::string ignored)
    : ignored_(std::move(ignored)),
      timer_(timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK)),
      changes_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {
  if (!timer_) throw SystemError("cannot make a timer");
  // If the user has run out of inotify watches, the timer still works.
  inotify_add_watch(changes_.get(), directory.c_str(), IN_CLOSE_WRITE);
}

void Alarm::set(os::Time time) {
  const auto since_epoch = time.time_since_epoch();
  const itimerspec when{.it_value = {since_epoch / 1s, since_epoch % 1s / 1ns}};
  const int result =
      timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &when, nullptr);
  if (result != 0 && errno != ECANCELED) throw SystemError("cannot set a timer");
}

void Alarm::await(const std::function<bool()>& condition) const {
  std::array<pollfd, 2> fds{{{timer_.get(), POLLIN, 0}, {changes_.get(), POLLIN, 0}}};
  os::wait_for(fds, os::Deadline::never(), condition);
}

bool Alarm::has_rung() {
  alignas(inotify_event) std::array<char, 4 * KiB> buffer;
  bool rung = read(timer_.get(), buffer.data(), sizeof(uint64_t)) > 0 || errno == ECANCELED;
  for (ssize_t size = 0; (size = read(changes_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* next = buffer.data(); next < buffer.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(next);
      rung |= event->len == 0 || event->name != ignored_;
      next += sizeof(inotify_event) + event->len;
    }
  }
  return rung;
}

}  // namespace zero::cron
