#pragma once

#include <memory>
#include <optional>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "net/stream.hpp"

// A frame is the size of its body in 4 bytes, highest first, a byte for its kind, and the body.
// zero-formats(5) has the messages.
namespace zero::daemon {

constexpr int64_t protocol_version = 1;
constexpr size_t max_frame_size = MiB;
/// For each step of a greeting, and for a peer to take what is written.
constexpr Duration time_to_greet = 10s;
constexpr Duration time_to_transfer = 30s;
/// A client that asks for it is sent a ping when there has been nothing else to send for this long.
constexpr Duration time_between_pings = 15s;

struct Frame {
  enum class Kind : char { data = 0, control = 1 };
  Kind kind;
  std::string body;

  static Frame control(const Json& message);
  /// One that is too large is an Error with Exit::usage.
  std::string encoded() const;
  /// Throws an Error unless it is a control frame that holds an object.
  Json message() const;
};

/// The message for a refusal or a failure, and the way back.
Json error_message(const Error& error);
Error error_in(const Json& message);

/// Takes bytes in any pieces. It holds at most one frame and one piece.
class FrameParser {
 public:
  void feed(std::string_view bytes) { pending_ += bytes; }
  /// Nothing until a whole frame has come. Throws an Error as soon as the header of a bad one has.
  std::optional<Frame> next();

 private:
  std::string pending_;
};

/// One end of a connection. A peer that has gone or is silent is an Error with Exit::try_later.
class Channel {
 public:
  explicit Channel(std::unique_ptr<net::Stream> stream) : stream_(std::move(stream)) {}

  /// `timeout` is for silence, so a peer that may trickle needs a deadline from the caller too.
  Frame read(Duration timeout);
  void send(const Json& message);
  void write(std::string_view encoded_frames) { stream_->write(encoded_frames, time_to_transfer); }
  /// As data frames.
  void send_bytes(std::string_view bytes);

 private:
  std::unique_ptr<net::Stream> stream_;
  FrameParser parser_;
};

}  // namespace zero::daemon
