// The input is a secret, a NUL, a secret file, a NUL, and the text to mask.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "mask/copied_masks.hpp"
#include "mask/masker.hpp"
#include "mask/secret_files.hpp"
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
  mask::MaskingStream stream(masker, mask::Origin::command);
  std::string out;
  for (size_t at = 0; at < text.size(); at += piece_size) out += stream.feed(text.substr(at, piece_size));
  return out + stream.finish();
}

void check_file(std::string_view name, std::string_view content) {
  const char* previous_end = content.data();
  bool has_secret = false;
  for (const mask::FileSecret& secret : mask::secrets_in_file(name, content, false)) {
    require(!secret.written.empty() && previous_end <= secret.written.data());
    previous_end = secret.written.data() + secret.written.size();
    require(previous_end <= content.data() + content.size());
    has_secret = true;
  }
  require(mask::stand_in_for(name, content).has_value() == has_secret);
}

/// Copies what a command showed, and checks that no value which the masker was told of comes back.
void check_copy(const mask::Masker& masker, std::string_view shown, std::string_view hidden) {
  size_t previous_end = 0;
  for (const mask::CopiedMask& copy : mask::copied_masks(shown, {0, shown.size()}, masker.sightings())) {
    require(previous_end <= copy.span.begin && copy.span.begin < copy.span.end &&
            copy.span.end <= shown.size());
    previous_end = copy.span.end;
    require(copy.meaning != mask::CopiedMask::Meaning::copied || hidden.empty() ||
            !contains(copy.value, hidden));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::array file_names{".env",       ".netrc",       ".pgpass", ".htpasswd",
                                  "token.json", "tls.key",      "a.toml",  "a.properties",
                                  ".env.js",    ".env.example", "a.yml"};
  const auto [secret, rest] = cut({reinterpret_cast<const char*>(data), size}, '\0');
  const auto [file, text] = cut(rest, '\0');
  mask::Masker masker;
  masker.add_secret(secret);
  const char* file_name = file_names[file.size() % file_names.size()];
  masker.add_file(file_name, file, size % 2 == 0 ? mask::Exposure::hidden : mask::Exposure::readable);
  check_file(file_name, file);

  const std::string masked = masker.mask(text);
  check_spans(masker, text);
  require(masker.mask(masked) == masked);
  require(streamed(masker, text, 1 + size % 7) == masked);
  const std::string_view value = trim(secret);
  const bool is_known = !mask::is_no_value(value) && !mask::is_commonplace(value) &&
                        !mask::holds_mask(value) && !contains(value, "\x1b");
  if (is_known) require(masker.mask(value) == mask::placeholder);
  check_copy(masker, masked, is_known ? value : "");
  return 0;
}
