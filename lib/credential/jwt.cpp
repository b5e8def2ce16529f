#include "credential/jwt.hpp"

#include <nlohmann/json.hpp>

#include <array>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "net/mbedtls.hpp"

namespace zero::credential {
namespace {

std::string rsa_signature(const std::string& text, const std::string& private_key) {
  net::PrivateKey key;
  const std::string digest = sha256(text);
  const auto* pem = reinterpret_cast<const unsigned char*>(private_key.c_str());
  const auto* hash = reinterpret_cast<const unsigned char*>(digest.data());
  std::array<unsigned char, MBEDTLS_PK_SIGNATURE_MAX_SIZE> signature;
  size_t size = 0;
#if MBEDTLS_VERSION_MAJOR >= 3
  const bool is_signed =
      mbedtls_pk_parse_key(&key, pem, private_key.size() + 1, nullptr, 0, net::random_bytes, nullptr) == 0 &&
      mbedtls_pk_sign(&key, MBEDTLS_MD_SHA256, hash, digest.size(), signature.data(), signature.size(), &size,
                      net::random_bytes, nullptr) == 0;
#else
  const bool is_signed = mbedtls_pk_parse_key(&key, pem, private_key.size() + 1, nullptr, 0) == 0 &&
                         mbedtls_pk_sign(&key, MBEDTLS_MD_SHA256, hash, digest.size(), signature.data(),
                                         &size, net::random_bytes, nullptr) == 0;
#endif
  if (!is_signed || mbedtls_pk_get_type(&key) != MBEDTLS_PK_RSA)
    throw Error(Exit::setup, "its private_key is not an RSA key in PEM");
  return {signature.data(), signature.data() + size};
}

}  // namespace

std::string signed_jwt(const Json& claims, const std::string& private_key, const std::string& key_id) {
  Json header{{"alg", "RS256"}, {"typ", "JWT"}};
  if (!key_id.empty()) header["kid"] = key_id;
  const std::string text = concat(to_base64url(json::dump(header)), ".", to_base64url(json::dump(claims)));
  return concat(text, ".", to_base64url(rsa_signature(text, private_key)));
}

}  // namespace zero::credential
