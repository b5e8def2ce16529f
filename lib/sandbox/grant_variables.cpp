#include "sandbox/grant_variables.hpp"

#include <algorithm>

#include "broker/call.hpp"
#include "os/file.hpp"

namespace zero::sandbox {
namespace {

constexpr std::string_view bundle_variables =
    "SSL_CERT_FILE CURL_CA_BUNDLE GIT_SSL_CAINFO REQUESTS_CA_BUNDLE PIP_CERT NODE_EXTRA_CA_CERTS "
    "NPM_CONFIG_CAFILE CARGO_HTTP_CAINFO AWS_CA_BUNDLE DENO_CERT GRPC_DEFAULT_SSL_ROOTS_FILE_PATH";

void append(os::Environment& variables, const std::string& name, const std::string& text) {
  variables.set(name, std::string(trim(concat(variables.get(name), " ", text))));
}

/// cron's PATH lacks /usr/sbin, where a server's programs lie, and it may lack those of a rule.
void put_programs_on_path(os::Environment& variables, const grant::Grants& grants) {
  Strings wanted{"/usr/sbin"};
  for (const auto* rules : {&grants.allow_run, &grants.ask_run}) {
    for (const grant::RunRule& rule : *rules)
      wanted.push_back(grants.find_program(rule.program()).parent_path());
  }
  for (const std::string& directory : wanted) {
    const std::string path = variables.get("PATH");
    if (!directory.empty() && std::ranges::count(split(path, ":"), directory) == 0)
      variables.set("PATH", concat(path, ":", directory));
  }
}

}  // namespace

void set_grant_variables(os::Environment& variables, Gatekeeper& gatekeeper, Level level,
                         const std::function<Path(std::string_view content)>& share) {
  const grant::Grants& grants = gatekeeper.grants();
  put_programs_on_path(variables, grants);
  if (level < Level::medium && !broker::can_borrow_descriptors())
    append(variables, "RES_OPTIONS", "use-vc");  // there is no UDP
  if (grants.hosts.empty()) return;
  // The gatekeeper goes through the user's proxy itself, and can put no secret into a tunnel.
  for (const auto& [name, value] : os::Environment::Variables(variables.all())) {
    if (level < Level::medium && lowercase(name).ends_with("_proxy")) variables.unset(name);
  }
  if (grants.secrets.empty()) return;
  for (const grant::Secret& secret : grants.secrets) {
    variables.set(secret.variable, secret.stand_in);
    const std::string host(
        cut(secret.host.text().substr(secret.host.text().starts_with('*') ? 1 : 0), ':').first);
    for (const char* name : {"no_proxy", "NO_PROXY"}) {
      if (level >= Level::medium)
        variables.set(name, variables.get(name).empty() ? host : concat(variables.get(name), ",", host));
    }
  }
  const Strings authorities = gatekeeper.authorities();
  const Path bundle = share(net::pem_bundle(authorities));
  for (const std::string& name : split(bundle_variables, " ")) variables.set(name, bundle);
  variables.set("SYSTEM_WGETRC",
                share(concat(os::read_or_empty("/etc/wgetrc"), "\nca_certificate = ", bundle, "\n")));
  append(variables, "JAVA_TOOL_OPTIONS",
         concat("-Djavax.net.ssl.trustStoreType=JKS -Djavax.net.ssl.trustStore=\"",
                share(net::java_trust_store(authorities)), "\""));
}

}  // namespace zero::sandbox
