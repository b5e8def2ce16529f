#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "base/line_buffer.hpp"
#include "interactive/stream_input.hpp"
#include "mask/masker.hpp"
#include "os/coroutine.hpp"
#include "output/json_output.hpp"

namespace zero::interactive {

/// What the client asks a turn to be.
struct TurnRequest {
  UserMessage message;
  bool compacts = false;
};

/// Our end of the stream of `--interactive`. A line that is wrong gets an `input_error`, and changes nothing.
class Channel {
 public:
  Channel(const output::JsonOutput& output, const mask::Masker& masker);
  ~Channel();

  /// Prints an event, masked.
  void tell(std::string_view type, Json fields) const;

  /// Waits for the next turn request, without removing it from the queue. Null once the input has ended.
  const TurnRequest* await_turn_request();
  TurnRequest take_turn();
  /// Reads the input while a turn runs. False if the client cancels it. What the turn threw is thrown here.
  bool attend(const os::Coroutine& turn);

  /// For that turn: prints a request, and waits for its reply. Null if the input ends first.
  Json ask(std::string_view type, Json fields);

 private:
  bool take_line();
  void take(std::string_view line);
  void take_reply(const Json& reply);
  void read_more();

  const output::JsonOutput& output_;
  const mask::Masker& masker_;
  LineBuffer lines_{max_stream_input_size};
  bool closed_ = false;
  bool drained_ = false;  ///< closed, and every line is taken
  bool cancelled_ = false;
  std::deque<TurnRequest> turns_;
  int64_t requests_ = 0;
  std::unique_ptr<Json> request_;  ///< the one that awaits its reply
  std::unique_ptr<Json> reply_;
};

}  // namespace zero::interactive
