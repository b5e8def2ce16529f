#include "chat/terminal.hpp"

#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/error.hpp"
#include "chat/line_wrapper.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"

namespace zero::chat {
namespace {

constexpr size_t fewest_columns = 10;
constexpr size_t usual_height = 24;
constexpr Duration escape_timeout = 200ms;

void send_to_screen(std::string_view bytes) {
  try {
    os::write_all(STDOUT_FILENO, bytes, "to the terminal");
  } catch (const Error& error) {
    throw Stop(Exit::failure, error.what());
  }
}

std::string cursor_up(size_t rows) {
  return rows > 0 ? concat("\x1b[", rows, "A") : "";
}

/// A row that has scrolled off the screen could never be erased.
void clip_to_screen(LiveRows& live) {
  winsize size{};
  const size_t height =
      ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : usual_height;
  const size_t room = std::max<size_t>(height - 1, 1);
  if (live.rows.size() <= room) return;
  const size_t top = std::min(live.rows.size() - room, live.cursor_row);
  live.rows.erase(live.rows.begin(), live.rows.begin() + static_cast<ptrdiff_t>(top));
  live.rows.resize(room);
  live.cursor_row -= top;
}

os::Fd watch_resizes() {
  sigset_t resize;
  sigemptyset(&resize);
  sigaddset(&resize, SIGWINCH);
  sigprocmask(SIG_BLOCK, &resize, nullptr);
  return os::Fd(signalfd(-1, &resize, SFD_CLOEXEC | SFD_NONBLOCK));
}

}  // namespace

InlineTerminal::InlineTerminal(const os::Environment& environment)
    : styled_(environment.get("NO_COLOR").empty()), resizes_(watch_resizes()) {
  if (!os::is_terminal(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &saved_) != 0 ||
      environment.get("TERM") == "dumb")
    throw Error(Exit::usage, "zero chat needs a terminal that can move its cursor; elsewhere, use zero exec");
  enter();
}

InlineTerminal::~InlineTerminal() {
  leave();
}

void InlineTerminal::enter() {
  termios raw = saved_;
  raw.c_lflag &= ~(ECHO | ICANON | ISIG | IEXTEN);
  raw.c_iflag &= ~(ICRNL | INLCR | IGNCR);
  raw.c_oflag |= OPOST | ONLCR;
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  if (tcsetattr(STDIN_FILENO, TCSANOW, &raw) != 0) throw SystemError("cannot set up the terminal");
  send_to_screen("\x1b[?2004h");  // so that a paste can be told from typing
}

void InlineTerminal::leave() {
  try {
    draw({});
    send_to_screen("\x1b[?2004l");
  } catch (const Failure&) {
    // The terminal has gone.
  }
  tcsetattr(STDIN_FILENO, TCSANOW, &saved_);
}

size_t InlineTerminal::columns() {
  return std::max(os::terminal_columns(STDOUT_FILENO), fewest_columns) - 1;
}

void InlineTerminal::print(const Strings& rows) {
  for (const std::string& row : rows) printed_ += (styled_ ? row : unpainted(row)) + '\n';
  if (!rows.empty()) after_blank_ = rows.back().empty();
}

void InlineTerminal::say(std::string_view text, std::string_view style, const std::string& lead) {
  print(prose_rows(text, style, columns(), lead));
}

void InlineTerminal::skip_row() {
  if (!after_blank_) print({""});
}

/// After a resize, the terminal has wrapped the drawn rows anew.
std::string InlineTerminal::erasure() const {
  const size_t width = columns() + 1;
  const auto extra_rows = [&](const std::string& row) {
    return (std::max<size_t>(cells_of(row), 1) - 1) / width;
  };
  size_t above = drawn_.cursor_row;
  if (columns() < drawn_columns_) {
    for (size_t i = 0; i < drawn_.cursor_row; ++i) above += extra_rows(drawn_.rows[i]);
    above += extra_rows(drawn_.before_cursor);
  }
  // From the second column, since tmux keeps in its scrollback a screen that is erased from the corner.
  return concat("\r", cursor_up(above), "\x1b[K\x1b[C\x1b[J\r");
}

void InlineTerminal::draw(LiveRows live) {
  if (after_blank_ && live.cursor_row > 0 && live.rows.front().empty()) {
    live.rows.erase(live.rows.begin());
    --live.cursor_row;
  }
  clip_to_screen(live);
  if (printed_.empty() && live.rows == drawn_.rows && live.cursor_row == drawn_.cursor_row &&
      live.before_cursor == drawn_.before_cursor && columns() == drawn_columns_)
    return;
  const auto shown = [&](const std::string& rows) { return styled_ ? rows : unpainted(rows); };
  std::string bytes = concat(erasure(), std::exchange(printed_, ""), shown(join(live.rows, "\n")));
  if (!live.rows.empty())
    bytes += concat("\r", cursor_up(live.rows.size() - 1 - live.cursor_row), shown(live.before_cursor));
  drawn_ = std::move(live);
  drawn_columns_ = columns();
  send_to_screen(bytes);
}

void InlineTerminal::wait(const std::function<bool()>& condition) {
  std::array<pollfd, 2> fds{{{STDIN_FILENO, POLLIN, 0}, {resizes_.get(), POLLIN, 0}}};
  os::wait_for(fds, os::Deadline::never(), condition);
  std::array<char, 16 * KiB> buffer;
  if (fds[1].revents != 0) os::read_some(resizes_.get(), buffer, "the terminal's size");
  if (fds[0].revents == 0) return;
  const bool readable = fds[0].revents == POLLIN;
  const std::string_view bytes = readable ? os::read_some(STDIN_FILENO, buffer, "the terminal") : "";
  if (bytes.empty()) throw Stop(exit_for_signal(SIGHUP), "");
  if (escape_ends_.passed()) keys_.forget_lone_escape();
  escape_ends_ = os::Deadline::after(escape_timeout);
  keys_.feed(bytes);
}

std::optional<KeyPress> InlineTerminal::next_key() {
  std::optional<KeyPress> key = keys_.next();
  if (key && key->kind == KeyPress::Kind::suspend) {
    leave();
    raise(SIGTSTP);
    enter();
  } else if (key && key->kind == KeyPress::Kind::clear_screen) {
    draw({});
    send_to_screen("\x1b[H\x1b[2J");
  }
  return key;
}

}  // namespace zero::chat
