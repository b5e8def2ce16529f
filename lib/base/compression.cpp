#include "base/compression.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

namespace zero {

std::string to_zlib(std::string_view bytes) {
  uLong size = compressBound(bytes.size());
  std::string stream(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
               bytes.size()) != Z_OK)
    throw std::bad_alloc();
  stream.resize(size);
  return stream;
}

std::optional<std::string> decompressed(std::string_view bytes, size_t limit) {
  constexpr int either_format = MAX_WBITS + 32;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, either_format) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::string text;
  for (std::array<char, 16384> piece;;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int state = inflate(&stream, Z_NO_FLUSH);
    text.append(piece.data(), piece.size() - stream.avail_out);
    if ((state != Z_OK && state != Z_STREAM_END) || text.size() > limit) return std::nullopt;
    if (state == Z_STREAM_END && stream.avail_in == 0) return text;
    // A gzip file may be several in a row.
    if (state == Z_STREAM_END) inflateReset(&stream);
  }
}

}  // namespace zero
