#include "net/certificate_store.hpp"

#include <mbedtls/x509_crt.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::net {
namespace {

constexpr size_t largest_bundle = 16 * MiB;
constexpr std::array system_bundles{
    "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch, Alpine
    "/etc/pki/tls/certs/ca-bundle.crt",                   // Fedora, RHEL
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // CentOS
    "/etc/ssl/ca-bundle.pem",                             // openSUSE
    "/etc/ssl/cert.pem",
};

void free_chain(mbedtls_x509_crt* chain) {
  mbedtls_x509_crt_free(chain);
  delete chain;
}

}  // namespace

CertificateStore::CertificateStore(const os::Environment& environment, std::string remedy)
    : chain_(new mbedtls_x509_crt, free_chain), remedy_(std::move(remedy)) {
  mbedtls_x509_crt_init(chain_.get());
  const std::string file = environment.get("SSL_CERT_FILE");
  const std::string directories = environment.get("SSL_CERT_DIR");
  if (!file.empty() && !load_file(file)) {
    throw Error(Exit::setup,
                concat("SSL_CERT_FILE names ", file, ", which is missing or holds no certificate"));
  }
  for (const std::string& directory : split(directories, ":")) load_directory(directory);
  if (!source_.empty()) return;
  if (!directories.empty())
    throw Error(Exit::setup, concat("SSL_CERT_DIR names ", directories, ", which holds no certificate"));
  if (std::ranges::none_of(system_bundles, [&](const char* path) { return load_file(path); }) &&
      !load_directory("/etc/ssl/certs")) {
    throw Error(Exit::setup, "found no CA certificates; install ca-certificates or set SSL_CERT_FILE");
  }
}

CertificateStore::~CertificateStore() = default;

Strings CertificateStore::encoded() const {
  Strings all;
  for (const mbedtls_x509_crt* one = chain_.get(); one; one = one->next)
    all.emplace_back(one->raw.p, one->raw.p + one->raw.len);
  return all;
}

bool CertificateStore::load_file(const std::string& path) {
  std::optional<std::string> content;
  try {
    content = os::read_small_file(path, largest_bundle);
  } catch (const Error& error) {
    throw Error(Exit::setup, error.what());
  }
  // mbedTLS knows PEM by its final NUL.
  return content &&
         note_loaded(path, mbedtls_x509_crt_parse(chain_.get(),
                                                  reinterpret_cast<const unsigned char*>(content->c_str()),
                                                  content->size() + 1));
}

bool CertificateStore::load_directory(const std::string& path) {
  return note_loaded(path, mbedtls_x509_crt_parse_path(chain_.get(), path.c_str()));
}

/// A positive result counts the certificates that mbedTLS skipped, of which any large bundle has a few.
bool CertificateStore::note_loaded(const std::string& path, int result) {
  if (result < 0 || chain_->version == 0) return false;
  source_ += (source_.empty() ? "" : ", ") + path;
  return true;
}

}  // namespace zero::net
