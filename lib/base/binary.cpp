#include "base/binary.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero {
namespace {

using namespace std::string_view_literals;

constexpr size_t held_start_size = 64 * KiB;
constexpr size_t binary_sample_size = 8 * KiB;

struct Signature {
  size_t offset;
  std::string_view bytes;
  BinaryFormat format;
};

constexpr std::string_view attach_image = "give it to zero exec with --image FILE";
constexpr BinaryFormat unknown_binary{"binary data", "convert it first, or pipe it through strings or xxd"};

// clang-format off
constexpr Signature signatures[]{
  {0,   "\x1f\x8b",            {"gzip data",         "pipe it through zcat"}},
  {0,   "\xfd" "7zXZ\0"sv,     {"xz data",           "pipe it through xzcat"}},
  {0,   "\x28\xb5\x2f\xfd",    {"zstd data",         "pipe it through zstdcat"}},
  {4,   "1AY&SY",              {"bzip2 data",        "pipe it through bzcat"}},
  {0,   "\x04\x22\x4d\x18",    {"lz4 data",          "pipe it through lz4cat"}},
  {0,   "PK\x03\x04",          {"a zip archive or an office document", "extract it with unzip -p FILE, or convert it with pandoc -t plain"}},
  {0,   "7z\xbc\xaf\x27\x1c",  {"a 7z archive",      "extract it with 7z e -so FILE"}},
  {257, "ustar\0"sv,           {"a tar archive",     "pipe it through tar -xO"}},
  {257, "ustar  \0"sv,         {"a tar archive",     "pipe it through tar -xO"}},
  {0,   "%PDF-",               {"a PDF document",    "pipe it through pdftotext - -"}},
  {0,   "\xd0\xcf\x11\xe0",    {"an office document", "convert it with soffice --cat FILE"}},
  {0,   "\x89PNG",             {"a PNG image",       attach_image}},
  {0,   "\xff\xd8\xff",        {"a JPEG image",      attach_image}},
  {0,   "GIF87a",              {"a GIF image",       attach_image}},
  {0,   "GIF89a",              {"a GIF image",       attach_image}},
  {8,   "WEBPVP8",             {"a WebP image",      attach_image}},
  {0,   "\x7f" "ELF",          {"an ELF binary",     "pipe it through strings, or use objdump"}},
  {0,   "SQLite format 3\0"sv, {"a SQLite database", "convert it with sqlite3 FILE .dump"}},
  {0,   "LPKSHHRH",            {"a systemd journal", "convert it with journalctl --file FILE"}},
  {0,   "\xd4\xc3\xb2\xa1",    {"a packet capture",  "pipe it through tcpdump -r -"}},
  // Order matters, since the first mark starts with the third.
  {0,   "\xff\xfe\0\0"sv,      {"UTF-32",            "pipe it through iconv -f UTF-32 -t UTF-8"}},
  {0,   "\0\0\xfe\xff"sv,      {"UTF-32",            "pipe it through iconv -f UTF-32 -t UTF-8"}},
  {0,   "\xff\xfe",            {"UTF-16",            "pipe it through iconv -f UTF-16 -t UTF-8"}},
  {0,   "\xfe\xff",            {"UTF-16",            "pipe it through iconv -f UTF-16 -t UTF-8"}},
};

/// An encoding with units of several bytes, and no byte order mark.
struct WideEncoding {
  size_t width;
  size_t low_byte;
  BinaryFormat format;
};

constexpr WideEncoding wide_encodings[]{
  {4, 0, {"probably UTF-32", "pipe it through iconv -f UTF-32LE -t UTF-8"}},
  {4, 3, {"probably UTF-32", "pipe it through iconv -f UTF-32BE -t UTF-8"}},
  {2, 0, {"probably UTF-16", "pipe it through iconv -f UTF-16LE -t UTF-8"}},
  {2, 1, {"probably UTF-16", "pipe it through iconv -f UTF-16BE -t UTF-8"}},
};
// clang-format on

/// In most scripts, all bytes of a unit but the low one are below the tab, which text has no other use for.
bool is_written_in(std::string_view sample, const WideEncoding& encoding) {
  const size_t units = sample.size() / encoding.width;
  size_t fitting = 0;
  for (size_t unit = 0; unit < units; ++unit) {
    bool fits = true;
    for (size_t i = 0; i < encoding.width; ++i) {
      const auto byte = static_cast<unsigned char>(sample[unit * encoding.width + i]);
      fits &= (byte >= '\t') == (i == encoding.low_byte);
    }
    fitting += fits ? 1 : 0;
  }
  return units >= 4 && 3 * fitting >= 2 * units;
}

/// Binary data has many control bytes and many stray ones. Text in a legacy encoding and the output of
/// `find -print0` have only stray bytes, and a log with ^A between its fields has only control bytes.
bool is_noise(std::string_view sample) {
  std::string bytes(sample);
  bytes.erase(std::unique(bytes.begin(), bytes.end(), [](char a, char b) { return a == 0 && b == 0; }),
              bytes.end());
  const size_t controls = std::ranges::count_if(bytes, [](unsigned char byte) {
    return byte != 0 && byte != '\x1b' && (byte < '\a' || (byte > '\r' && byte < ' '));
  });
  size_t strays = 0;
  for (size_t from = 0, at = 0; (at = utf8::find_stray(std::string_view(bytes).substr(from))) != npos;
       from += at + 1)
    ++strays;
  return controls >= 3 && 40 * controls >= bytes.size() && 20 * strays >= bytes.size();
}

}  // namespace

std::string BinaryFormat::complaint_about(std::string_view subject) const {
  return concat(subject, " is ", name, ", not text in UTF-8; ", remedy);
}

std::optional<BinaryFormat> binary_format_of(std::string_view start) {
  for (const Signature& signature : signatures) {
    if (start.size() > signature.offset && start.substr(signature.offset).starts_with(signature.bytes))
      return signature.format;
  }
  for (const WideEncoding& encoding : wide_encodings) {
    if (is_written_in(start.substr(0, binary_sample_size), encoding)) return encoding.format;
  }
  // A log that was truncated under its writer starts with NULs.
  start.remove_prefix(std::min(start.find_first_not_of('\0'), start.size()));
  return is_noise(start.substr(0, binary_sample_size)) ? std::optional(unknown_binary) : std::nullopt;
}

void TextOnly::add(std::string_view bytes) {
  if (is_judged_) return take_(bytes);
  if ((start_ += bytes).size() >= held_start_size) finish();
}

void TextOnly::finish() {
  if (std::exchange(is_judged_, true)) return;
  if (const std::optional<BinaryFormat> format = binary_format_of(start_))
    throw Error(Exit::usage, format->complaint_about(name_));
  take_(std::exchange(start_, {}));
}

}  // namespace zero
