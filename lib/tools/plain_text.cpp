#include "tools/plain_text.hpp"

#include "base/ascii.hpp"

namespace zero::tools {
namespace {

constexpr char escape_byte = '\x1b';

}  // namespace

std::string PlainText::feed(std::string_view bytes) {
  std::string out;
  for (const char byte : bytes) {
    // A sequence that is never finished takes no more than its line.
    if (byte == '\n' || byte == '\r') state_ = State::text;
    if (byte == escape_byte) {
      state_ = State::escape;
    } else if (state_ == State::text) {
      take_text(byte, out);
    } else {
      state_ = after(byte);
    }
  }
  return out;
}

void PlainText::take_text(char byte, std::string& out) {
  if (byte == '\a') return;
  if (byte != '\r' && byte != '\n') {
    out += byte;
    has_text_ = true;
    has_ended_ = false;
    return;
  }
  if (byte == '\r' ? has_text_ : !has_ended_) out += '\n';
  has_ended_ = byte == '\r' && (has_text_ || has_ended_);
  has_text_ = false;
}

/// As in ECMA-48. The ESC of a string's terminator starts a sequence of its own.
PlainText::State PlainText::after(char byte) const {
  if (state_ == State::string) return byte == '\a' ? State::text : State::string;
  if (state_ == State::parameters) return byte >= ' ' && byte <= '?' ? State::parameters : State::text;
  if (byte == '[') return State::parameters;
  if (ascii::is_one_of(byte, "]PX^_")) return State::string;
  return byte >= ' ' && byte <= '/' ? State::escape : State::text;
}

}  // namespace zero::tools
