#include "base/encoding.hpp"

#include <mbedtls/base64.h>
#include <mbedtls/md.h>

#include "base/text.hpp"

namespace zero {
namespace {

const unsigned char* input(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* output(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  size_t size = 0;
  mbedtls_base64_encode(output(text), text.size(), &size, input(bytes), bytes.size());
  text.resize(size);
  return text;
}

std::string to_base64url(std::string_view bytes) {
  return replace_all(replace_all(replace_all(to_base64(bytes), "+", "-"), "/", "_"), "=", "");
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  size_t size = 0;
  if (mbedtls_base64_decode(output(bytes), bytes.size(), &size, input(text), text.size()) != 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) text.append({digits[byte >> 4], digits[byte & 15]});
  return text;
}

std::string sha256(std::string_view bytes) {
  std::string digest(32, '\0');
  mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), input(bytes), bytes.size(), output(digest));
  return digest;
}

std::string sha256_hex(std::string_view bytes) {
  return to_hex(sha256(bytes));
}

Sha256::Sha256()
    : context_(new mbedtls_md_context_t{}, [](mbedtls_md_context_t* context) {
        mbedtls_md_free(context);
        delete context;
      }) {
  if (mbedtls_md_setup(context_.get(), mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), 0) != 0)
    throw std::bad_alloc();
  mbedtls_md_starts(context_.get());
}

void Sha256::add(std::string_view bytes) {
  mbedtls_md_update(context_.get(), input(bytes), bytes.size());
}

std::string Sha256::finish() {
  std::string digest(32, '\0');
  mbedtls_md_finish(context_.get(), output(digest));
  return digest;
}

std::string sha1(std::string_view bytes) {
  std::string digest(20, '\0');
  mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA1), input(bytes), bytes.size(), output(digest));
  return digest;
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string digest(32, '\0');
  mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), input(key), key.size(), input(bytes),
                  bytes.size(), output(digest));
  return digest;
}

}  // namespace zero
