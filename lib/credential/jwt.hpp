#pragma once

#include <string>

#include "base/json.hpp"

namespace zero::credential {

/// A JSON Web Token that is signed by RS256, with a private key in PEM. `key_id` may be empty.
std::string signed_jwt(const Json& claims, const std::string& private_key, const std::string& key_id);

}  // namespace zero::credential
