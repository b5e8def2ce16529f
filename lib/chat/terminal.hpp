#pragma once

#include <termios.h>
#include <functional>

#include "chat/editor.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace zero::chat {

/// The terminal on stdin and stdout, used inline: printed rows scroll away as any program's do, and only the
/// live rows beneath them are ever redrawn. It is left as it was found.
class InlineTerminal {
 public:
  explicit InlineTerminal(const os::Environment& environment);
  InlineTerminal(const InlineTerminal&) = delete;
  InlineTerminal& operator=(const InlineTerminal&) = delete;
  ~InlineTerminal();

  bool is_styled() const { return styled_; }
  /// How wide a row may be. The last column stays free, since terminals differ in when they wrap.
  static size_t columns();

  /// These show at the next draw().
  void print(const Strings& rows);
  void say(std::string_view text, std::string_view style = "", const std::string& lead = "");
  /// A blank row, unless the last was one.
  void skip_row();
  void draw(LiveRows live);

  /// Until there is input, a new size, or something on `others`.
  void wait(const std::function<bool()>& condition = {});
  /// Ctrl-Z and Ctrl-L are dealt with here.
  std::optional<KeyPress> next_key();

 private:
  void enter();
  void leave();
  std::string erasure() const;

  bool styled_;
  termios saved_{};
  os::Fd resizes_;
  KeyReader keys_;
  os::Deadline escape_ends_ = os::Deadline::never();
  std::string printed_;
  bool after_blank_ = false;
  LiveRows drawn_;
  size_t drawn_columns_ = 0;
};

}  // namespace zero::chat
