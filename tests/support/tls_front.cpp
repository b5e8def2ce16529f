#include "support/tls_front.hpp"

#include "base/error.hpp"

namespace zero::test {
namespace {

constexpr const char* make_certificates = R"sh(set -e
openssl ecparam -name prime256v1 -genkey -out ec.key
openssl genrsa -out rsa.key 2048
openssl ecparam -name secp384r1 -genkey -out ca.key
openssl ecparam -name prime256v1 -genkey -out other.key
for ca in ca other; do openssl req -x509 -key $ca.key -subj /CN=$ca -days 2 -out $ca.pem; done
issue() {  # name, key, issuer, days, extension
  cp $2.key $1.secret
  openssl req -new -key $2.key -subj /CN=$1 |
    openssl x509 -req -CA $3.pem -CAkey $3.secret -days $4 -extfile <(echo $5) -out $1.pem
}
cp ca.key ca.secret
issue good ec ca 2 subjectAltName=DNS:localhost,IP:127.0.0.1
issue rsa rsa ca 2 subjectAltName=DNS:localhost
issue wrong-host ec ca 2 subjectAltName=DNS:elsewhere.invalid,IP:127.0.0.2
issue expired ec ca -1 subjectAltName=DNS:localhost,IP:127.0.0.1
issue middle rsa ca 2 basicConstraints=critical,CA:true
issue chained ec middle 2 subjectAltName=DNS:localhost
cat middle.pem >> chained.pem
)sh";

os::Program nginx_command(const Stage& stage, uint16_t port, std::string_view certificate,
                          std::string_view protocols) {
  const Path directory = stage.root / concat("nginx", port);
  const Path files = test_certificates() / certificate;
  std::string temp_paths;
  for (const char* use : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"})
    temp_paths += concat(use, "_temp_path temp; ");
  stage.write(directory / "nginx.conf",
              concat("daemon off; master_process off; pid pid; events {} http { access_log off; ", temp_paths,
                     "server { listen 127.0.0.1:", port, " ssl; ssl_protocols ", protocols,
                     "; ssl_certificate ", files, ".pem; ssl_certificate_key ", files,
                     ".secret; location / { proxy_pass ", stage.model.http().url(),
                     "; proxy_buffering off; proxy_request_buffering off; proxy_http_version 1.1;"
                     " proxy_set_header X-Protocol $ssl_protocol; proxy_set_header X-Name $ssl_server_name;"
                     " proxy_set_header X-Connection $connection; } } }"));
  return stage.command({"nginx", "-p", directory, "-c", "nginx.conf", "-e", "stderr"});
}

}  // namespace

const Path& test_certificates() {
  static const Scratch scratch;
  static const Result made = scratch.shell(make_certificates);
  if (made.status != 0) throw Error("cannot make certificates: " + made.err);
  return scratch.work;
}

TlsFront::TlsFront(Stage& stage, std::string_view certificate, std::string_view protocols)
    : nginx_(nginx_command(stage, port, certificate, protocols)) {
  // It writes this file once it listens.
  const Path directory = stage.root / concat("nginx", port);
  await_change(directory, [&] { return stage.exists(directory / "pid"); });
  stage.environment.set("OPENAI_BASE_URL", concat("https://localhost:", port, "/v1"));
  stage.environment.set("SSL_CERT_FILE", test_certificates() / "ca.pem");
}

}  // namespace zero::test
