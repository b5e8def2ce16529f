#pragma once

#include "support/background.hpp"
#include "support/stage.hpp"

namespace zero::test {

/// Made with openssl, once for all tests. "ca.pem" signs the servers' certificates, and "other.pem" none.
const Path& test_certificates();

/// An nginx that puts TLS before a stage's model, and becomes that stage's provider, as https://localhost.
class TlsFront {
 public:
  /// `certificate` is good, chained, rsa, wrong-host or expired.
  explicit TlsFront(Stage& stage, std::string_view certificate = "good",
                    std::string_view protocols = "TLSv1.2");

  const uint16_t port = free_port();

 private:
  Background nginx_;
};

}  // namespace zero::test
