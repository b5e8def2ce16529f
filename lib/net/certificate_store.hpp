#pragma once

#include <memory>
#include <string>

#include "base/text.hpp"
#include "os/environment.hpp"

struct mbedtls_x509_crt;

namespace zero::net {

/// The certificate authorities in SSL_CERT_FILE and SSL_CERT_DIR or, if neither is set, the system's.
class CertificateStore {
 public:
  explicit CertificateStore(const os::Environment& environment);
  ~CertificateStore();

  mbedtls_x509_crt* certificates() const { return chain_.get(); }
  /// Each in DER.
  Strings encoded() const;
  /// Where they were read from.
  const std::string& source() const { return source_; }

 private:
  bool load_file(const std::string& path);
  bool load_directory(const std::string& path);
  bool note_loaded(const std::string& path, int result);

  std::unique_ptr<mbedtls_x509_crt, void (*)(mbedtls_x509_crt*)> chain_;
  std::string source_;
};

}  // namespace zero::net
