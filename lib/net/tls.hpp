#pragma once

#include <memory>
#include <string>

#include "base/path.hpp"
#include "net/certificate_store.hpp"
#include "net/stream.hpp"

namespace zero::net {

/// Shakes hands over `transport`, and checks the chain against `trust` and the name against `host`.
std::unique_ptr<Stream> start_tls(std::unique_ptr<Stream> transport, const std::string& host,
                                  const CertificateStore& trust, Duration timeout);

struct ServerIdentity;
/// From two files in PEM. A fault is an Error with Exit::setup that names the file.
std::shared_ptr<ServerIdentity> read_identity(const Path& certificate, const Path& key);
/// The server's end. The handshake is a part of the first read.
std::unique_ptr<Stream> serve_tls(std::unique_ptr<Stream> transport, ServerIdentity& identity);

/// Its name and version.
std::string_view tls_library();
/// 1.3 needs mbedTLS 3.6.
bool supports_tls_1_3();

}  // namespace zero::net
