#pragma once

#include "credential/source.hpp"
#include "net/http_client.hpp"

namespace zero::credential {

/// Signs `request` by AWS's Signature Version 4, with all the headers that it has so far and its body.
void sign_for_aws(net::Request& request, const ProviderKey& key, std::string_view region,
                  std::string_view service, os::Time time);

}  // namespace zero::credential
