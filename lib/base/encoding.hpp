#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct mbedtls_md_context_t;

namespace zero {

std::string to_base64(std::string_view bytes);
/// With - and _, and without padding.
std::string to_base64url(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);
std::string to_hex(std::string_view bytes);
std::string sha256(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);

/// For what comes in pieces.
class Sha256 {
 public:
  Sha256();
  void add(std::string_view bytes);
  std::string finish();

 private:
  std::shared_ptr<mbedtls_md_context_t> context_;
};

std::string sha1(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);

}  // namespace zero
