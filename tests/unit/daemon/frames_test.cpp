#include "daemon/frames.hpp"

#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

using daemon::Frame;

TEST_CASE("a frame is its body's size, its kind and its body", "[daemon]") {
  using namespace std::string_literals;
  CHECK(Frame::control({{"type", "hello"}}).encoded() == "\0\0\0\x10\1{\"type\":\"hello\"}"s);
  CHECK(Frame{Frame::Kind::data, std::string(258, 'x')}.encoded().starts_with("\0\0\1\2\0x"s));
  CHECK_THROWS_WITH((Frame{Frame::Kind::data, std::string(MiB + 1, 'x')}.encoded()), Contains("1 MiB"));
  for (const std::string& header : {"\0\x10\0\1\1"s, "\0\0\0\1\2"s, "GET /"s}) {
    daemon::FrameParser parser;
    parser.feed(header);
    CHECK_THROWS_AS(parser.next(), Error);
  }
}

TEST_CASE("frames come out as they went in, however the bytes are cut", "[daemon]") {
  Dice dice(19);
  Strings bodies;
  std::string stream;
  for (int count = 0; count < 200; ++count)
    stream +=
        Frame{Frame::Kind::data, bodies.emplace_back(dice.text({"a", std::string(1, '\0'), "\xff"}, 0, 300))}
            .encoded();
  daemon::FrameParser parser;
  Strings read;
  for (size_t at = 0, step = 0; at < stream.size(); at += step) {
    parser.feed(std::string_view(stream).substr(at, step = 1 + dice.below(400)));
    while (const std::optional<Frame> frame = parser.next()) read.push_back(frame->body);
  }
  CHECK(read == bodies);
}

}  // namespace
}  // namespace zero::test
