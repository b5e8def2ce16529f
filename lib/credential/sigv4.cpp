#include "credential/sigv4.hpp"

#include <algorithm>
#include <map>

#include "base/encoding.hpp"
#include "net/form.hpp"

namespace zero::credential {
namespace {

std::string canonical_query(std::string_view query) {
  Strings pairs;
  for (const auto& [name, value] : net::decode_form(cut(query, '?').second))
    pairs.push_back(concat(net::percent_encode(name), "=", net::percent_encode(value)));
  return join(pairs, "&");
}

}  // namespace

void sign_for_aws(net::Request& request, const ProviderKey& key, std::string_view region,
                  std::string_view service, os::Time time) {
  const std::string stamp = os::format_time(time, "%Y%m%dT%H%M%SZ");
  net::add_default(request.headers, "Host", request.url.authority());
  net::add_default(request.headers, "X-Amz-Date", stamp);
  if (!key.aws_session_token.empty())
    net::add_default(request.headers, "X-Amz-Security-Token", key.aws_session_token);

  std::map<std::string, std::string> sorted;
  for (const auto& [name, value] : request.headers) sorted[lowercase(name)] = join(split(value, " \t"), " ");
  std::string headers;
  Strings names;
  for (const auto& [name, value] : sorted) {
    headers += concat(name, ":", value, "\n");
    names.push_back(name);
  }
  // The path is escaped already, and is escaped a second time.
  const std::string path = replace_all(net::percent_encode(cut(request.url.target(), '?').first), "%2F", "/");
  const std::string canonical = join({request.method, path, canonical_query(request.url.query), headers,
                                      join(names, ";"), sha256_hex(request.body)},
                                     "\n");

  const Strings scope{stamp.substr(0, 8), std::string(region), std::string(service), "aws4_request"};
  std::string signing_key = "AWS4" + key.value;
  for (const std::string& part : scope) signing_key = hmac_sha256(signing_key, part);
  const std::string signed_text =
      join({"AWS4-HMAC-SHA256", stamp, join(scope, "/"), sha256_hex(canonical)}, "\n");
  net::add_default(request.headers, "Authorization",
                   concat("AWS4-HMAC-SHA256 Credential=", key.aws_key_id, "/", join(scope, "/"),
                          ", SignedHeaders=", join(names, ";"),
                          ", Signature=", to_hex(hmac_sha256(signing_key, signed_text))));
}

}  // namespace zero::credential
