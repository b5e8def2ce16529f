#pragma once

#include "config/provider.hpp"
#include "credential/token_cache.hpp"
#include "oauth/client.hpp"

// The clouds' chains of credentials, in the order in which their own SDKs try them.
namespace zero::credential {

Table cloud_sources(const config::Provider& provider, const os::Environment& environment);
Table aws_sources(const std::string& region, const os::Environment& environment);
Table google_sources(bool needs_project, const os::Environment& environment);
Table azure_sources(const os::Environment& environment);

/// The region of the AWS profile in use; empty if it has none.
std::string aws_profile_region(const os::Environment& environment);

// For the chains' own use.

/// A file that a variable or another file names, without the white space around it.
std::string read_named_file(const Path& path);
ProviderKey bearer_key_in(const Json& tokens);
/// Calls `ask` with a client for a metadata service, which is on the host's own link: there is no proxy or
/// TLS on the way, and it answers at once or is not there.
ProviderKey ask_metadata_service(const std::function<ProviderKey(oauth::Client&)>& ask);

}  // namespace zero::credential
