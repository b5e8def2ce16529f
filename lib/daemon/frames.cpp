#include "daemon/frames.hpp"

#include <array>
#include <boost/endian/conversion.hpp>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"

namespace zero::daemon {
namespace {

constexpr size_t header_size = 5;
constexpr size_t usual_data_size = 512 * KiB;

Error too_large(size_t size) {
  return {Exit::usage, concat("a message of ", size, " bytes is over the daemon's limit of 1 MiB")};
}

}  // namespace

Frame Frame::control(const Json& message) {
  return {Kind::control, json::dump(message)};
}

std::string Frame::encoded() const {
  if (body.size() > max_frame_size) throw too_large(body.size());
  std::string bytes(header_size, static_cast<char>(kind));
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(bytes.data()),
                               static_cast<uint32_t>(body.size()));
  return bytes += body;
}

Json Frame::message() const {
  Json object = kind == Kind::control ? json::parse_or_null(body) : Json();
  if (!object.is_object()) throw Error(Exit::usage, "expected a control frame with a JSON object");
  return object;
}

Json error_message(const Error& error) {
  return {{"type", "error"},
          {"message", utf8::head(error.what(), 16 * KiB)},
          {"exitCode", static_cast<int>(error.exit())}};
}

Error error_in(const Json& message) {
  const int64_t status = json::count(message, "exitCode") % 256;
  return {status == 0 ? Exit::failure : static_cast<Exit>(status), json::text(message, "message")};
}

std::optional<Frame> FrameParser::next() {
  if (pending_.size() < header_size) return std::nullopt;
  const size_t size = boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(pending_.data()));
  const auto kind = static_cast<Frame::Kind>(pending_[header_size - 1]);
  if (size > max_frame_size) throw too_large(size);
  if (kind != Frame::Kind::data && kind != Frame::Kind::control)
    throw Error(Exit::usage, "a frame is of no known kind");
  if (pending_.size() < header_size + size) return std::nullopt;
  Frame frame{kind, pending_.substr(header_size, size)};
  pending_.erase(0, header_size + size);
  if (pending_.empty()) pending_.shrink_to_fit();
  return frame;
}

Frame Channel::read(Duration timeout) {
  for (std::array<char, 16 * KiB> buffer;;) {
    if (std::optional<Frame> frame = parser_.next()) return std::move(*frame);
    const std::string_view bytes = stream_->read(buffer, timeout);
    if (bytes.empty()) throw Error(Exit::try_later, "the connection was closed");
    parser_.feed(bytes);
  }
}

void Channel::send(const Json& message) {
  write(Frame::control(message).encoded());
}

void Channel::send_bytes(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += usual_data_size)
    write(Frame{Frame::Kind::data, std::string(bytes.substr(at, usual_data_size))}.encoded());
}

}  // namespace zero::daemon
