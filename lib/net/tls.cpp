#include "net/tls.hpp"

#include <mbedtls/error.h>
#include <mbedtls/ssl.h>
#include <mbedtls/version.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/address.hpp"
#include "net/mbedtls.hpp"
#include "os/file.hpp"

#if MBEDTLS_VERSION_NUMBER >= 0x03060000 && defined(MBEDTLS_SSL_PROTO_TLS1_3)
#include <psa/crypto.h>
#define ZERO_TLS_1_3
#endif

namespace zero::net {
namespace {

std::string describe(int error) {
  std::array<char, 200> text{};
  mbedtls_strerror(error, text.data(), text.size());
  return text.data();
}

std::string certificate_faults(uint32_t flags, const CertificateStore& trust) {
  Strings faults;
  if (flags & MBEDTLS_X509_BADCERT_CN_MISMATCH) faults.emplace_back("it is for another host name");
  if (flags & MBEDTLS_X509_BADCERT_EXPIRED) faults.emplace_back("it has expired");
  if (flags & MBEDTLS_X509_BADCERT_FUTURE) faults.emplace_back("it is not valid yet (is this clock right?)");
  if (flags & MBEDTLS_X509_BADCERT_NOT_TRUSTED) {
    faults.push_back(
        concat("it is signed by an unknown CA, not one in ", trust.source(), " (", trust.remedy(), ")"));
  }
  if (!faults.empty()) return join(faults, "; ");
  std::array<char, 400> text{};
  mbedtls_x509_crt_verify_info(text.data(), text.size(), "", flags);
  return join(split(text.data(), "\n"), "; ");
}

#if MBEDTLS_VERSION_NUMBER < 0x03050000
/// These versions compare the host only with a certificate's DNS names, and not with its IP addresses.
int accept_listed_address(void* host, mbedtls_x509_crt* certificate, int depth, uint32_t* faults) noexcept {
  constexpr int ip_address_tag = MBEDTLS_ASN1_CONTEXT_SPECIFIC | MBEDTLS_X509_SAN_IP_ADDRESS;
  const std::optional<Address> address = parse_address(*static_cast<const std::string*>(host));
  if (depth > 0 || !address) return 0;
  for (const mbedtls_x509_sequence* name = &certificate->subject_alt_names; name; name = name->next) {
    if (name->buf.tag == ip_address_tag &&
        std::ranges::equal(AddressBytes(name->buf.p, name->buf.len), bytes_in(*address)))
      *faults &= ~MBEDTLS_X509_BADCERT_CN_MISMATCH;
  }
  return 0;
}
#endif

/// mbedTLS reads and writes two buffers, and the I/O happens outside it: no exception crosses its C code.
class TlsStream : public Stream {
 public:
  /// With an `identity` it is the server.
  TlsStream(std::unique_ptr<Stream> transport, std::string host, ServerIdentity* identity = nullptr)
      : transport_(std::move(transport)), host_(std::move(host)) {
#ifdef ZERO_TLS_1_3
    check_setup(psa_crypto_init());
#endif
    check_setup(mbedtls_ssl_config_defaults(&config_,
                                            identity ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT,
                                            MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT));
#if MBEDTLS_VERSION_MAJOR < 3
    mbedtls_ssl_conf_min_version(&config_, MBEDTLS_SSL_MAJOR_VERSION_3, MBEDTLS_SSL_MINOR_VERSION_3);
#endif
#if MBEDTLS_VERSION_NUMBER < 0x03050000
    mbedtls_ssl_conf_verify(&config_, accept_listed_address, &host_);
#endif
    mbedtls_ssl_conf_authmode(&config_, identity ? MBEDTLS_SSL_VERIFY_NONE : MBEDTLS_SSL_VERIFY_REQUIRED);
    if (identity) check_setup(mbedtls_ssl_conf_own_cert(&config_, &identity->certificate, &identity->key));
    mbedtls_ssl_conf_rng(&config_, random_bytes, nullptr);
    check_setup(mbedtls_ssl_setup(&session_, &config_));
    check_setup(mbedtls_ssl_set_hostname(&session_, host_.c_str()));
    mbedtls_ssl_set_bio(&session_, this, take_output, give_input, nullptr);
  }

  void shake_hands(const CertificateStore& trust, Duration timeout) {
    mbedtls_ssl_conf_ca_chain(&config_, trust.certificates(), nullptr);
    const int result = drive([&] { return mbedtls_ssl_handshake(&session_); }, timeout);
    mbedtls_ssl_conf_ca_chain(&config_, nullptr, nullptr);
    if (result == 0) return;
    if (result == MBEDTLS_ERR_X509_CERT_VERIFY_FAILED) {
      throw Error(Exit::setup, concat("refused the TLS certificate of ", host_, ": ",
                                      certificate_faults(mbedtls_ssl_get_verify_result(&session_), trust)));
    }
    if (result == MBEDTLS_ERR_SSL_CONN_EOF)
      throw Error(Exit::try_later, host_ + " hung up during the TLS handshake");
    throw Error(Exit::setup, concat("no TLS handshake with ", host_, ": ", describe(result),
                                    supports_tls_1_3() ? "" : " (this build has TLS 1.2 only)"));
  }

  std::string_view read(std::span<char> buffer, Duration timeout) override {
    auto* bytes = reinterpret_cast<unsigned char*>(buffer.data());
    const int size = drive([&] { return mbedtls_ssl_read(&session_, bytes, buffer.size()); }, timeout);
    // Many servers skip the closing alert. HTTP's framing and the closing events show a cut all the same.
    if (size == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY || size == MBEDTLS_ERR_SSL_CONN_EOF) return {};
    return {buffer.data(), transferred(size)};
  }

  void write(std::string_view bytes, Duration timeout) override {
    const auto write_record = [&] {
      return mbedtls_ssl_write(&session_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    };
    while (!bytes.empty()) bytes.remove_prefix(transferred(drive(write_record, timeout)));
  }

  bool has_pending_input() const override {
    return !input_.empty() || transport_->has_pending_input();
  }

 private:
  static int take_output(void* self, const unsigned char* bytes, size_t size) noexcept {
    static_cast<TlsStream*>(self)->output_.append(reinterpret_cast<const char*>(bytes), size);
    return static_cast<int>(size);
  }

  static int give_input(void* self, unsigned char* bytes, size_t size) noexcept {
    std::string_view& input = static_cast<TlsStream*>(self)->input_;
    if (input.empty()) return MBEDTLS_ERR_SSL_WANT_READ;
    const size_t given = input.copy(reinterpret_cast<char*>(bytes), size);
    input.remove_prefix(given);
    return static_cast<int>(given);
  }

  template <typename Step>
  int drive(Step step, Duration timeout) {
    while (true) {
      const int result = step();
#ifdef ZERO_TLS_1_3
      if (result == MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET)
        continue;  // only 3.6.0 tells of these unasked
#endif
      if (result < 0 && result != MBEDTLS_ERR_SSL_WANT_READ) return result;
      transport_->write(std::exchange(output_, {}), timeout);
      if (result >= 0) return result;
      if (input_.empty()) input_ = transport_->read(input_buffer_, timeout);
      if (input_.empty()) return MBEDTLS_ERR_SSL_CONN_EOF;
    }
  }

  size_t transferred(int result) const {
    if (result < 0)
      throw Error(Exit::try_later, concat("lost the TLS connection to ", host_, ": ", describe(result)));
    return result;
  }

  static void check_setup(int result) {
    if (result != 0) throw Error(Exit::setup, "cannot set up TLS: " + describe(result));
  }

  std::unique_ptr<Stream> transport_;
  std::string host_;
  Owned<mbedtls_ssl_config, mbedtls_ssl_config_init, mbedtls_ssl_config_free> config_;
  Owned<mbedtls_ssl_context, mbedtls_ssl_init, mbedtls_ssl_free> session_;
  std::array<char, 32 * KiB> input_buffer_;
  std::string_view input_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Stream> start_tls(std::unique_ptr<Stream> transport, const std::string& host,
                                  const CertificateStore& trust, Duration timeout) {
  auto stream = std::make_unique<TlsStream>(std::move(transport), host);
  stream->shake_hands(trust, timeout);
  return stream;
}

std::shared_ptr<ServerIdentity> read_identity(const Path& certificate, const Path& key) {
#ifdef ZERO_TLS_1_3
  psa_crypto_init();
#endif
  auto identity = std::make_shared<ServerIdentity>();
  const auto load = [](const Path& file, const char* what, const auto& parse) {
    const std::optional<std::string> text = os::read_small_file(file, MiB);
    // mbedTLS knows PEM by its final NUL.
    const int result =
        text ? parse(reinterpret_cast<const unsigned char*>(text->c_str()), text->size() + 1) : 0;
    if (!text || result != 0)
      throw Error(Exit::setup, concat(file, text ? concat(" holds no usable ", what, ": ", describe(result))
                                                 : " does not exist"));
  };
  load(certificate, "certificate", [&](const unsigned char* bytes, size_t size) {
    return mbedtls_x509_crt_parse(&identity->certificate, bytes, size);
  });
#if MBEDTLS_VERSION_MAJOR < 3
  load(key, "key", [&](const unsigned char* bytes, size_t size) {
    return mbedtls_pk_parse_key(&identity->key, bytes, size, nullptr, 0);
  });
  const int mismatch = mbedtls_pk_check_pair(&identity->certificate.pk, &identity->key);
#else
  load(key, "key", [&](const unsigned char* bytes, size_t size) {
    return mbedtls_pk_parse_key(&identity->key, bytes, size, nullptr, 0, random_bytes, nullptr);
  });
  const int mismatch =
      mbedtls_pk_check_pair(&identity->certificate.pk, &identity->key, random_bytes, nullptr);
#endif
  if (mismatch != 0) throw Error(Exit::setup, concat(key, " is not the key of ", certificate));
  return identity;
}

std::unique_ptr<Stream> serve_tls(std::unique_ptr<Stream> transport, ServerIdentity& identity) {
  return std::make_unique<TlsStream>(std::move(transport), "the client", &identity);
}

std::string_view tls_library() {
  return "mbedTLS " MBEDTLS_VERSION_STRING;
}

bool supports_tls_1_3() {
#ifdef ZERO_TLS_1_3
  return true;
#else
  return false;
#endif
}

}  // namespace zero::net
