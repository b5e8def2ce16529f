#include "base/compression.hpp"

#include "base/encoding.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("compressed bytes are read whole or not at all", "[compression]") {
  const std::string text(100'000, 'a');
  const std::string stream = to_zlib(text);
  CHECK(decompressed(stream, text.size()) == text);
  CHECK_FALSE(decompressed(stream, text.size() - 1));
  CHECK_FALSE(decompressed(stream.substr(0, stream.size() - 1), text.size()));
  CHECK_FALSE(decompressed(stream + "more", text.size()));
  CHECK_FALSE(decompressed("plain text", text.size()));

  const std::string gzip = from_base64("H4sIAAAAAAAAA8vPSwUA8YZsegMAAAA=").value();
  CHECK(decompressed(gzip + gzip, 100) == "oneone");
}

}  // namespace
}  // namespace zero::test
