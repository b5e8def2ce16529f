#include "os/strand.hpp"

#include <pthread.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "os/fd.hpp"
#include "os/wait.hpp"

// Each strand has a thread for its stack, and only the one that holds the turn runs.
namespace zero::os {
namespace {

Fd new_bell() {
  Fd bell(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!bell) throw SystemError("cannot make an event");
  return bell;
}

}  // namespace

/// A strand, or the thread that made the first of them.
struct Player {
  Fd wakeup = new_bell();
  Fd cancellation;  ///< only a strand has one
  bool cancelled = false;
  const std::function<bool()>* awaited = nullptr;
};

namespace {

/// First come, first served, so that a peer that floods one strand can't starve the others.
class Turns {
 public:
  uint64_t draw_ticket() {
    const std::lock_guard lock(mutex_);
    return drawn_++;
  }

  void await(uint64_t ticket) {
    std::unique_lock lock(mutex_);
    passed_.wait(lock, [&] { return current_ == ticket; });
  }

  void pass() {
    for (const Player* player : players) {
      if (player->awaited && (*player->awaited)()) eventfd_write(player->wakeup.get(), 1);
    }
    const std::lock_guard lock(mutex_);
    ++current_;
    passed_.notify_all();
  }

  std::list<const Player*> players;

 private:
  std::mutex mutex_;
  std::condition_variable passed_;
  uint64_t drawn_ = 0;
  uint64_t current_ = 0;
};

// Made with the first strand, and made anew in a forked child, which has none of the other threads.
Turns* turns = nullptr;
thread_local Player* own_player = nullptr;

Player& join_in() {
  if (own_player) return *own_player;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { own_player = nullptr; });
  turns = new Turns;
  turns->await(turns->draw_ticket());
  turns->players.push_back(own_player = new Player);
  return *own_player;
}

/// A new thread starts with the mask of its maker.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

struct Strand::State {
  Player player{.cancellation = new_bell()};
  std::function<void()> function;
  bool ended = false;
  std::exception_ptr failure;
  uint64_t first_ticket = 0;
  std::mutex unborn;  ///< held until the ticket is drawn, which must not happen if there is to be no thread
  std::thread thread;

  void run() {
    own_player = &player;
    unborn.lock();
    unborn.unlock();
    turns->await(first_ticket);
    try {
      if (!player.cancelled) function();
    } catch (...) {
      failure = std::current_exception();
    }
    ended = true;
    turns->players.remove(&player);
    turns->pass();
  }
};

Strand::Strand(std::function<void()> function) : state_(std::make_unique<State>()) {
  join_in();
  state_->function = std::move(function);
  const SignalsBlocked blocked;
  const std::lock_guard lock(state_->unborn);
  state_->thread = std::thread([state = state_.get()] { state->run(); });
  state_->first_ticket = turns->draw_ticket();
  turns->players.push_back(&state_->player);
}

Strand::~Strand() {
  if (state_->ended) {
    state_->thread.join();
    return;
  }
  state_->player.cancelled = true;
  eventfd_write(state_->player.cancellation.get(), 1);
  turns->pass();
  state_->thread.join();
  turns->await(turns->draw_ticket());
}

bool Strand::has_ended() const {
  return state_->ended;
}

bool Strand::has_failed() const {
  return state_->failure != nullptr;
}

bool Strand::await_end(Deadline deadline) const {
  if (!wait_until([&] { return has_ended(); }, deadline)) return false;
  if (has_failed()) std::rethrow_exception(state_->failure);
  return true;
}

bool wait_until(const std::function<bool()>& condition, Deadline deadline, std::vector<pollfd> fds) {
  Player& player = join_in();
  const std::unique_ptr<Player, void (*)(Player*)> forget(&player, [](Player* it) { it->awaited = nullptr; });
  player.awaited = &condition;
  fds.push_back({player.wakeup.get(), POLLIN, 0});
  while (!condition()) {
    if (!wait_for(fds, deadline)) return condition();
    eventfd_t ignored = 0;
    eventfd_read(player.wakeup.get(), &ignored);
    if (std::any_of(fds.begin(), fds.end() - 1, [](const pollfd& fd) { return fd.revents != 0; })) break;
  }
  return true;
}

bool is_in_strand() {
  return own_player && own_player->cancellation;
}

int poll_in_turn(std::span<pollfd> fds, int timeout) {
  if (!own_player) return poll(fds.data(), fds.size(), timeout);
  std::vector<pollfd> all(fds.begin(), fds.end());
  all.push_back({own_player->cancellation.get(), POLLIN, 0});
  turns->pass();
  const int ready = poll(all.data(), all.size(), timeout);
  const int error = errno;
  turns->await(turns->draw_ticket());
  if (own_player->cancelled) throw Stop(Exit::failure, "cancelled");
  std::copy_n(all.begin(), fds.size(), fds.begin());
  errno = error;
  return ready;
}

}  // namespace zero::os
