#pragma once

#include <functional>

#include "credential/source.hpp"

// Short-lived keys are shared through files, so that many runs at once ask their issuer once.
namespace zero::credential {

using FetchKey = std::function<ProviderKey()>;

/// An issuer whose keys are kept until they are due. `identity` must differ wherever the keys would.
CredentialSource cached_issuer(const std::string& label, const std::string& identity,
                               const os::Environment& environment, FetchKey fetch);
/// The row of an issuer that is not set up.
CredentialSource absent_issuer(const std::string& label);

/// Five minutes before it expires, or halfway through a life that is shorter than ten.
os::Time renewal_time(os::Time issued, os::Time expiry);

}  // namespace zero::credential
