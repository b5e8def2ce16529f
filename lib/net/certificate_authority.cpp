#include "net/certificate_authority.hpp"

#include <mbedtls/ecp.h>
#include <mbedtls/oid.h>

#include <array>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "net/address.hpp"
#include "net/mbedtls.hpp"
#include "os/clock.hpp"

namespace zero::net {
namespace {

using namespace std::string_literals;
using CertificateWriter =
    Owned<mbedtls_x509write_cert, mbedtls_x509write_crt_init, mbedtls_x509write_crt_free>;

constexpr const char* authority_name = "O=zero,CN=The sandbox of one run";

void check_issuing(int result) {
  if (result < 0) throw Error(concat("cannot make a certificate: error ", result, " of mbedTLS"));
}

std::string big_endian(uint64_t number, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> 8 * size);
  return bytes;
}

std::string der_element(char tag, const std::string& content) {
  const size_t size = content.size();
  return tag +
         (size < 0x80    ? big_endian(size, 1)
          : size < 0x100 ? "\x81" + big_endian(size, 1)
                         : "\x82" + big_endian(size, 2)) +
         content;
}

void set_random_serial(CertificateWriter& writer) {
  std::array<unsigned char, 16> serial{1};
  check_issuing(random_bytes(nullptr, &serial[1], serial.size() - 1));
#if MBEDTLS_VERSION_NUMBER >= 0x03040000
  check_issuing(mbedtls_x509write_crt_set_serial_raw(&writer, serial.data(), serial.size()));
#else
  Owned<mbedtls_mpi, mbedtls_mpi_init, mbedtls_mpi_free> number;
  check_issuing(mbedtls_mpi_read_binary(&number, serial.data(), serial.size()));
  check_issuing(mbedtls_x509write_crt_set_serial(&writer, &number));
#endif
}

void name_host(CertificateWriter& writer, const std::string& host) {
  const std::optional<Address> address = parse_address(host);
  const std::string names = der_element(
      '\x30', address ? der_element('\x87', {bytes_in(*address).begin(), bytes_in(*address).end()})
                      : der_element('\x82', host));
  check_issuing(mbedtls_x509write_crt_set_extension(
      &writer, MBEDTLS_OID_SUBJECT_ALT_NAME, MBEDTLS_OID_SIZE(MBEDTLS_OID_SUBJECT_ALT_NAME), 0,
      reinterpret_cast<const unsigned char*>(names.data()), names.size()));
}

/// With no `issuer` it is an authority, which signs itself.
std::unique_ptr<ServerIdentity> issue(const std::string& host, ServerIdentity* issuer) {
  auto made = std::make_unique<ServerIdentity>();
  check_issuing(mbedtls_pk_setup(&made->key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)));
  check_issuing(
      mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(made->key), random_bytes, nullptr));
  CertificateWriter writer;
  mbedtls_x509write_crt_set_md_alg(&writer, MBEDTLS_MD_SHA256);
  mbedtls_x509write_crt_set_subject_key(&writer, &made->key);
  mbedtls_x509write_crt_set_issuer_key(&writer, issuer ? &issuer->key : &made->key);
  const auto in_days = [](int days) { return os::format_time(os::now() + days * 24h, "%Y%m%d%H%M%S"); };
  set_random_serial(writer);
  if (issuer) name_host(writer, host);
  for (const int result :
       {mbedtls_x509write_crt_set_subject_name(&writer, issuer ? "O=zero" : authority_name),
        mbedtls_x509write_crt_set_issuer_name(&writer, authority_name),
        mbedtls_x509write_crt_set_validity(&writer, in_days(-1).c_str(), in_days(90).c_str()),
        mbedtls_x509write_crt_set_basic_constraints(&writer, issuer ? 0 : 1, -1),
        mbedtls_x509write_crt_set_key_usage(
            &writer, issuer ? MBEDTLS_X509_KU_DIGITAL_SIGNATURE : MBEDTLS_X509_KU_KEY_CERT_SIGN),
        mbedtls_x509write_crt_set_subject_key_identifier(&writer),
        mbedtls_x509write_crt_set_authority_key_identifier(&writer)})
    check_issuing(result);
  // It is written at the end of the buffer.
  std::array<unsigned char, 2 * KiB> buffer;
  const int size = mbedtls_x509write_crt_der(&writer, buffer.data(), buffer.size(), random_bytes, nullptr);
  check_issuing(size);
  check_issuing(mbedtls_x509_crt_parse_der(&made->certificate, buffer.end() - size, size));
  return made;
}

}  // namespace

CertificateAuthority::CertificateAuthority() : own_(issue("", nullptr)) {}
CertificateAuthority::~CertificateAuthority() = default;

std::string CertificateAuthority::certificate() const {
  const mbedtls_x509_buf& raw = own_->certificate.raw;
  return {raw.p, raw.p + raw.len};
}

ServerIdentity& CertificateAuthority::identity_of(const std::string& host) {
  std::unique_ptr<ServerIdentity>& identity = issued_[host];
  if (!identity) identity = issue(host, own_.get());
  return *identity;
}

std::string pem_bundle(const Strings& certificates) {
  std::string text;
  for (const std::string& certificate : certificates) {
    constexpr size_t bytes_in_line = 48;
    text += "-----BEGIN CERTIFICATE-----\n";
    for (size_t at = 0; at < certificate.size(); at += bytes_in_line)
      text += to_base64(certificate.substr(at, bytes_in_line)) + '\n';
    text += "-----END CERTIFICATE-----\n";
  }
  return text;
}

/// In the format JKS. Java checks the digest at its end only if it is given a password.
std::string java_trust_store(const Strings& certificates) {
  constexpr int version = 2;
  constexpr int trusted_certificate = 2;
  const auto text = [](const std::string& value) { return big_endian(value.size(), 2) + value; };
  std::string store = "\xFE\xED\xFE\xED"s + big_endian(version, 4) + big_endian(certificates.size(), 4);
  for (size_t i = 0; i < certificates.size(); ++i) {
    store += concat(big_endian(trusted_certificate, 4), text(concat(i)), big_endian(0, 8), text("X.509"),
                    big_endian(certificates[i].size(), 4), certificates[i]);
  }
  return store + sha1(store);
}

}  // namespace zero::net
