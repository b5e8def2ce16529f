#pragma once

#include <string>
#include <string_view>

namespace zero::tools {

/// Turns what a program sends to a terminal into text, in pieces of any size. Escape sequences go, since they
/// mean nothing to the model. Each line, or redrawing of one, ends in LF.
class PlainText {
 public:
  std::string feed(std::string_view bytes);

 private:
  enum class State { text, escape, parameters, string };

  void take_text(char byte, std::string& out);
  State after(char byte) const;

  State state_ = State::text;
  bool has_text_ = false;   ///< on this line
  bool has_ended_ = false;  ///< a CR has ended the line, so that an LF has nothing to add
};

}  // namespace zero::tools
