#pragma once

#include <mbedtls/pk.h>
#include <mbedtls/version.h>
#include <mbedtls/x509_crt.h>
#include <sys/random.h>

// What the files that call mbedTLS share.
namespace zero::net {

template <typename Context, void (*init)(Context*), void (*release)(Context*)>
struct Owned : Context {
  Owned() { init(this); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { release(this); }
};

using PrivateKey = Owned<mbedtls_pk_context, mbedtls_pk_init, mbedtls_pk_free>;

/// What a server shows, and proves.
struct ServerIdentity {
  Owned<mbedtls_x509_crt, mbedtls_x509_crt_init, mbedtls_x509_crt_free> certificate;
  PrivateKey key;
};

inline int random_bytes(void* /*state*/, unsigned char* bytes, size_t size) {
  return getrandom(bytes, size, 0) == static_cast<ssize_t>(size) ? 0 : -1;
}

}  // namespace zero::net
