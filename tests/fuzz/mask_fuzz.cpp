// The input is a secret, a NUL, a secret file, a NUL, and the text to mask.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "mask/masker.hpp"
#include "mask/values.hpp"

namespace {

using namespace zero;

void require(bool invariant) {
  if (!invariant) std::abort();
}

void check_spans(const mask::Masker& masker, std::string_view text) {
  size_t previous_end = 0;
  for (const mask::Span& span : masker.find(text)) {
    require(previous_end <= span.begin && span.begin < span.end && span.end <= text.size());
    previous_end = span.end;
  }
}

std::string streamed(const mask::Masker& masker, std::string_view text, size_t piece_size) {
  mask::Stream stream(masker);
  std::string out;
  for (size_t at = 0; at < text.size(); at += piece_size) out += stream.feed(text.substr(at, piece_size));
  return out + stream.finish();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::array file_names{".env", ".netrc", ".pgpass", ".htpasswd", "token.json", "tls.key"};
  const auto [secret, rest] = cut({reinterpret_cast<const char*>(data), size}, '\0');
  const auto [file, text] = cut(rest, '\0');
  mask::Masker masker;
  masker.add_secret(secret);
  masker.add_file(file_names[file.size() % file_names.size()], file);

  const std::string masked = masker.mask(text);
  check_spans(masker, text);
  require(masker.mask(masked) == masked);
  require(streamed(masker, text, 1 + size % 7) == masked);
  const std::string_view value = trim(secret);
  if (!mask::is_no_value(value) && !mask::is_commonplace(value) && !contains(value, mask::placeholder)) {
    require(masker.mask(value) == mask::placeholder);
  }
  return 0;
}
