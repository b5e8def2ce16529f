#include <cstdlib>
#include <nlohmann/json.hpp>

#include "daemon/frames.hpp"

namespace {

using namespace zero;

/// The frames encoded again, and then whether the stream was refused.
std::pair<std::string, bool> frames_in(std::string_view stream, size_t step) {
  std::string again;
  daemon::FrameParser parser;
  try {
    for (size_t at = 0; at < stream.size(); at += step) {
      parser.feed(stream.substr(at, step));
      while (const std::optional<daemon::Frame> frame = parser.next()) {
        again += frame->encoded();
        if (frame->kind == daemon::Frame::Kind::control &&
            daemon::error_in(frame->message()).exit() == Exit::done)
          std::abort();
      }
    }
  } catch (const Error&) {
    return {again, true};
  }
  return {again, false};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view stream(reinterpret_cast<const char*>(data), size);
  const auto whole = frames_in(stream, size);
  if (!stream.starts_with(whole.first) || frames_in(stream, 1) != whole || frames_in(stream, 7) != whole)
    std::abort();
  return 0;
}
