#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/text.hpp"

namespace zero::net {

struct ServerIdentity;

/// An authority that lasts as long as this object. Its key never leaves memory.
class CertificateAuthority {
 public:
  CertificateAuthority();
  ~CertificateAuthority();

  /// In DER.
  std::string certificate() const;
  /// For a name or a numeric address.
  ServerIdentity& identity_of(const std::string& host);

 private:
  std::unique_ptr<ServerIdentity> own_;
  std::map<std::string, std::unique_ptr<ServerIdentity>> issued_;
};

// Certificates in DER, as a file that programs take their authorities from.
std::string pem_bundle(const Strings& certificates);
std::string java_trust_store(const Strings& certificates);

}  // namespace zero::net
