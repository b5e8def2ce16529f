#include "base/utf8.hpp"
#include "mask/masker.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

using mask::Masker;
using mask::MaskingStream;

TEST_CASE("a stream holds back only what may start a secret", "[mask]") {
  Masker masker;
  masker.add_secret("q1w2e3r4t5");
  MaskingStream stream(masker);
  CHECK(stream.feed("Here ") == "Here ");
  CHECK(stream.feed("it is: q1w2") == "it is: ");
  CHECK(stream.feed("e3r4t5, not q1") == "[REDACTED], not ");
  CHECK(stream.feed("\n") == "q1\n");
  CHECK(stream.feed("q1w").empty());
  CHECK(stream.finish() == "q1w");
  CHECK(stream.feed("2e3r4t5 q1w2e3r4t5 ") == "2e3r4t5 [REDACTED] ");
  CHECK(stream.masked() == 2);
}

TEST_CASE("broken escape sequences change neither a stream's result nor a second pass", "[mask]") {
  const Masker masker;
  for (const std::string text : {"\x1bghp_a1B2c3d4E5f6g1B2c3d4E5f6g7H8mysqldump -pi7H8i9J0\x1b[31mk1L2m3N4o5",
                                 "pg://:k3Yq8v@db\x1b[://:12e7Lm2x@db/shop"}) {
    MaskingStream stream(masker);
    std::string out;
    for (const char byte : text) out += stream.feed({&byte, 1});
    out += stream.finish();
    CHECK(out == masker.mask(text));
    CHECK(masker.mask(out) == out);
    CHECK_THAT(out, Contains("[REDACTED]") && !Contains("a1B2") && !Contains(":12e"));
  }
}

TEST_CASE("a stream never cuts a character", "[mask]") {
  Masker masker;
  masker.add_secret("\xA9-starts-inside-1");
  MaskingStream stream(masker);
  const std::string text = "é-starts 😀 € end";
  std::string out;
  for (const char byte : text) {
    out += stream.feed({&byte, 1});
    CHECK(utf8::is_valid(out));
  }
  CHECK(out + stream.finish() == text);
}

TEST_CASE("a stream holds back little, even with no line end", "[mask]") {
  const std::string start =
      GENERATE("", "sk-", "eyJ", "Authorization: ", "://", concat("-----BEGIN ", "PRIVATE KEY-----"));
  const char filling = GENERATE('A', ' ', '\\');
  Masker masker;
  masker.add_secret("AAAAAAA-1");
  MaskingStream stream(masker);
  stream.feed(start);
  for (int i = 0; i < 5; ++i) stream.feed(std::string(16 * KiB, filling));
  CHECK(stream.finish().size() < KiB);
}

}  // namespace
}  // namespace zero::test
