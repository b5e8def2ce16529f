#include "os/coroutine.hpp"

#include <cxxabi.h>
#include <fcntl.h>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <boost/asio/detached.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <list>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/event_loop.hpp"
#include "os/fd.hpp"
#include "os/signals.hpp"

namespace zero::os {

namespace asio = boost::asio;
using boost::context::stack_context;
using Condition = std::function<bool()>;

struct Coroutine::State {
  std::function<void()> function;
  stack_context stack;
  std::optional<asio::yield_context> yield;
  std::function<void()> resume;  ///< set while it is suspended
  const Condition* awaited = nullptr;
  bool cancelled = false;
  bool ended = false;
  bool is_left_out_of_forks = false;
  std::exception_ptr failure;
};

namespace {

/// As large as a thread's stack. Only the pages that are touched take memory.
struct Stack : boost::context::protected_fixedsize_stack {
  explicit Stack(stack_context& noted) : basic_protected_fixedsize_stack(8 * MiB), noted_(noted) {}
  stack_context allocate() {
    noted_ = basic_protected_fixedsize_stack::allocate();
    ASAN_UNPOISON_MEMORY_REGION(static_cast<char*>(noted_.sp) - noted_.size, noted_.size);
    return noted_;
  }
  stack_context& noted_;
};

/// The C++ runtime keeps the exceptions in flight for each thread, not for each stack. Setting them aside
/// while another stack runs makes it safe to wait in a catch block or a destructor.
class ExceptionsSetAside {
 public:
  ~ExceptionsSetAside() { current() = saved_; }

 private:
  struct Globals {
    void* caught;
    unsigned uncaught;
  };
  static Globals& current() { return *reinterpret_cast<Globals*>(abi::__cxa_get_globals()); }
  Globals saved_ = std::exchange(current(), {});
};

/// Tells AddressSanitizer which stack is in use, and returns the former one.
stack_context announce_stack(stack_context stack) {
#ifdef __SANITIZE_ADDRESS__
  const void* bottom = nullptr;
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, static_cast<char*>(stack.sp) - stack.size, stack.size);
  __sanitizer_finish_switch_fiber(fake_stack, &bottom, &stack.size);
  stack.sp = static_cast<char*>(const_cast<void*>(bottom)) + stack.size;
#endif
  return stack;
}

class EventLoop {
 public:
  asio::io_context io{1};
  std::list<Coroutine::State*> coroutines;
  Coroutine::State* current = nullptr;

  /// Lets the others have at least one turn, even if `condition` holds already.
  void suspend_until(const Condition& condition) {
    if (!current) return run_until(condition);
    Coroutine::State& self = *current;
    if (!self.cancelled) suspend(self, condition);
    if (self.cancelled) throw Stop(Exit::failure, "cancelled");
    throw_if_stopped();
  }

  static void suspend(Coroutine::State& self, const Condition& condition) {
    const ExceptionsSetAside own;
    self.awaited = &condition;
    const auto keep_handler = [&](auto handler) {
      // The handler can only be moved, and a std::function must be copyable.
      self.resume = [held = std::make_shared<decltype(handler)>(std::move(handler))] { (*held)(); };
    };
    asio::async_initiate<asio::yield_context, void()>(keep_handler, *self.yield);
  }

  void resume(Coroutine::State& coroutine) {
    const ExceptionsSetAside own;
    Coroutine::State* caller = std::exchange(current, &coroutine);
    const stack_context callers_stack = announce_stack(coroutine.stack);
    std::exchange(coroutine.resume, nullptr)();
    announce_stack(callers_stack);
    current = caller;
  }

 private:
  void run_until(const Condition& condition) {
    do {
      if (signals_.is_open() && signalled_.is_done())
        signals_.async_wait(asio::posix::stream_descriptor::wait_read, signalled_ = {});
      if (!condition() && std::ranges::none_of(coroutines, is_ready)) io.run_one();
      io.poll();
      throw_if_stopped();
      // A coroutine may create and destroy others, so the list is rotated in place of being iterated.
      for (size_t left = coroutines.size(); left > 0 && !coroutines.empty(); --left) {
        coroutines.splice(coroutines.end(), coroutines, coroutines.begin());
        if (is_ready(coroutines.back())) resume(*coroutines.back());
      }
      throw_if_stopped();
    } while (!condition());
  }

  static bool is_ready(const Coroutine::State* coroutine) {
    return coroutine->resume && (*coroutine->awaited)();
  }

  asio::posix::stream_descriptor watch_signals() {
    asio::posix::stream_descriptor descriptor(io);
    if (const int copy = fcntl(stop_fd(), F_DUPFD_CLOEXEC, 0); copy >= 0) descriptor.assign(copy);
    signalled_({});
    return descriptor;
  }

  asio::executor_work_guard<asio::io_context::executor_type> work_ = asio::make_work_guard(io);
  Completion signalled_;
  asio::posix::stream_descriptor signals_ = watch_signals();
};

// The loop is never destroyed, since that would wait for a name lookup that hangs. A forked child abandons
// it, since the parent's sockets and coroutines are not the child's to serve.
thread_local EventLoop* own_loop = nullptr;

void advise([[maybe_unused]] const Coroutine::State* coroutine, [[maybe_unused]] int advice) {
#ifndef __SANITIZE_ADDRESS__  // it would keep its notes on such a stack for whatever is mapped there next
  if (coroutine && coroutine->is_left_out_of_forks)
    madvise(static_cast<char*>(coroutine->stack.sp) - coroutine->stack.size, coroutine->stack.size, advice);
#endif
}

EventLoop& event_loop() {
  [[maybe_unused]] static const int registered = pthread_atfork(
      [] { advise(own_loop ? own_loop->current : nullptr, MADV_DOFORK); },
      [] { advise(own_loop ? own_loop->current : nullptr, MADV_DONTFORK); }, [] { own_loop = nullptr; });
  if (!own_loop) own_loop = new EventLoop;
  return *own_loop;
}

void suspend_until(const Condition& condition, Deadline deadline) {
  asio::steady_timer timer(io_context());
  if (const int milliseconds = deadline.poll_timeout(); milliseconds > 0) {
    timer.expires_after(Duration(milliseconds));
    timer.async_wait(asio::detached);
  }
  event_loop().suspend_until([&] { return condition() || deadline.passed(); });
}

/// One descriptor that is readable when any of `fds` is ready.
int epoll_for(std::span<const pollfd> fds) {
  const int epoll = epoll_create1(EPOLL_CLOEXEC);
  if (epoll < 0) throw SystemError("cannot wait");
  for (const pollfd& fd : fds) {
    epoll_event wanted{.events = static_cast<uint32_t>(fd.events)};
    if (fd.fd >= 0) epoll_ctl(epoll, EPOLL_CTL_ADD, fd.fd, &wanted);
  }
  return epoll;
}

bool any_is_ready(std::span<pollfd> fds) {
  return poll(fds.data(), fds.size(), 0) > 0;
}

/// With no coroutine to serve, as in a forked helper, a wait needs no io_context. It polls only once, since
/// /proc/self/mountinfo reports each change to just one call.
bool block_on(std::span<pollfd> fds, Deadline deadline) {
  std::vector<pollfd> all(fds.begin(), fds.end());
  all.push_back({stop_fd(), POLLIN, 0});
  const int ready = poll(all.data(), all.size(), deadline.poll_timeout());
  if (ready < 0 && errno != EINTR) throw SystemError("cannot wait");
  throw_if_stopped();
  std::copy_n(all.begin(), fds.size(), fds.begin());
  return ready > (all.back().revents != 0 ? 1 : 0);
}

}  // namespace

asio::io_context& io_context() {
  return event_loop().io;
}

Coroutine::Coroutine(std::function<void()> function)
    : state_(std::make_shared<State>(State{std::move(function)})) {
  const auto run = [state = state_](const asio::yield_context& yield) {
    state->yield.emplace(yield);
    if (!state->cancelled) EventLoop::suspend(*state, [] { return true; });
    try {
      if (!state->cancelled) state->function();
    } catch (...) {
      state->failure = std::current_exception();
    }
    state->ended = true;
  };
  const ExceptionsSetAside own;
  asio::spawn(io_context(), std::allocator_arg, Stack(state_->stack), run, asio::detached);
  // This takes it as far as its first suspension, and runs nothing else but handlers that note a result.
  io_context().poll();
  event_loop().coroutines.push_back(state_.get());
}

Coroutine::~Coroutine() {
  state_->cancelled = true;
  if (state_->resume) event_loop().resume(*state_);
  event_loop().coroutines.remove(state_.get());
  state_->function = nullptr;
}

void Coroutine::leave_out_of_forks() {
  state_->is_left_out_of_forks = true;
  advise(state_.get(), MADV_DONTFORK);
}

bool Coroutine::has_ended() const {
  return state_->ended;
}

bool Coroutine::has_failed() const {
  return state_->failure != nullptr;
}

bool Coroutine::await_end(Deadline deadline) const {
  if (!wait_until([&] { return has_ended(); }, deadline)) return false;
  if (has_failed()) std::rethrow_exception(state_->failure);
  return true;
}

bool is_in_coroutine() {
  return own_loop && own_loop->current;
}

bool wait_until(const Condition& condition, Deadline deadline) {
  while (!condition()) {
    suspend_until(condition, deadline);
    if (deadline.passed()) return condition();
  }
  return true;
}

bool wait_for(std::span<pollfd> fds, Deadline deadline, const Condition& condition) {
  const auto holds = [&] { return condition && condition(); };
  do {
    if (!own_loop || own_loop->coroutines.empty()) {
      if (block_on(fds, holds() ? Deadline::after(0ms) : deadline) || holds()) return true;
      continue;
    }
    if (any_is_ready(fds)) {
      suspend_until([] { return true; }, deadline);  // so that a peer that floods us starves no other
    } else {
      asio::posix::stream_descriptor all(io_context());
      const Completion ready;
      if (!fds.empty()) all.assign(epoll_for(fds));
      if (!fds.empty()) all.async_wait(asio::posix::stream_descriptor::wait_read, ready);
      suspend_until([&] { return ready.is_done() || holds(); }, deadline);
    }
    if (any_is_ready(fds) || holds()) return true;
  } while (!deadline.passed());
  return false;
}

bool wait_readable(int fd, Deadline deadline, const Condition& condition) {
  pollfd one{fd, POLLIN, 0};
  return wait_for({&one, 1}, deadline, condition) && one.revents != 0;
}

bool wait_writable(int fd, Deadline deadline) {
  pollfd one{fd, POLLOUT, 0};
  return wait_for({&one, 1}, deadline);
}

void sleep_for(Duration duration) {
  wait_for({}, Deadline::after(duration));
}

}  // namespace zero::os
