#include "os/signals.hpp"

#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/coroutine.hpp"

namespace zero::os {
namespace {

/// After a stop, the closing events get this long for each write before they are given up.
constexpr Duration grace = 2s;

volatile std::sig_atomic_t first_signal = 0;
volatile std::sig_atomic_t pending = 0;
int wakeup_fd = -1;
Duration time_limit;

void on_signal(int signal) {
  const int saved_errno = errno;
  if (first_signal == 0) first_signal = signal;
  pending = 1;
  eventfd_write(wakeup_fd, 1);
  errno = saved_errno;
}

timeval to_timeval(Duration duration) {
  return {duration / 1s, duration % 1s / 1us};
}

/// The alarm repeats, so that one which arrives just before a blocking write is followed by another.
void start_alarm(Duration delay) {
  const itimerval timer{.it_interval = to_timeval(grace), .it_value = to_timeval(delay)};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

/// Returns whether a stop was pending.
bool clear_pending() {
  if (pending == 0) return false;
  pending = 0;
  eventfd_t ignored = 0;
  eventfd_read(wakeup_fd, &ignored);
  return true;
}

void unblock_all() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace

void install_signal_handlers() {
  wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action {};
  action.sa_handler = on_signal;  // without SA_RESTART, so that a blocked read or write returns
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) sigaction(signal, &action, nullptr);
  const bool under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!under_nohup) sigaction(SIGHUP, &action, nullptr);
  // These two become errors of the write that caused them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if inherited as ignored, no exit status could be collected
  unblock_all();
}

void set_time_limit(Duration limit) {
  time_limit = limit;
  start_alarm(limit);
}

void throw_if_stopped() {
  if (pending != 0 && is_in_coroutine())
    throw Stop(Exit::failure, "stopped");  // left pending, for the wait that reports it
  if (!clear_pending()) return;
  start_alarm(grace);
  if (first_signal == SIGALRM) {
    throw Stop(Exit::budget,
               concat("the time limit of ", format_duration(time_limit), " ran out; raise --timeout"));
  }
  throw Stop(exit_for_signal(first_signal), concat("interrupted by SIG", sigabbrev_np(first_signal)));
}

int stop_fd() {
  return wakeup_fd;
}

void reset_signals_in_child() {
  for (int signal = 1; signal < SIGRTMIN; ++signal) std::signal(signal, SIG_DFL);
  unblock_all();
  wakeup_fd = -1;
  pending = 0;
}

TimeLimitPause::TimeLimitPause() {
  constexpr itimerval off{};
  setitimer(ITIMER_REAL, &off, &timer_);
  was_pending_ = clear_pending();
}

TimeLimitPause::~TimeLimitPause() {
  if (was_pending_) on_signal(first_signal);
  if (timerisset(&timer_.it_value)) setitimer(ITIMER_REAL, &timer_, nullptr);
}

}  // namespace zero::os
