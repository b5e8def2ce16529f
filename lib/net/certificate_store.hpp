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
  /// `remedy` tells the user how to name other authorities.
  explicit CertificateStore(const os::Environment& environment, std::string remedy = "set SSL_CERT_FILE");
  ~CertificateStore();

  mbedtls_x509_crt* certificates() const { return chain_.get(); }
  /// Each in DER.
  Strings encoded() const;
  /// Where they were read from.
  const std::string& source() const { return source_; }
  const std::string& remedy() const { return remedy_; }

 private:
  bool load_file(const std::string& path);
  bool load_directory(const std::string& path);
  bool note_loaded(const std::string& path, int result);

  std::unique_ptr<mbedtls_x509_crt, void (*)(mbedtls_x509_crt*)> chain_;
  std::string source_;
  std::string remedy_;
};

}  // namespace zero::net
