#pragma once

#include "grant/grants.hpp"
#include "sandbox/intent.hpp"

// Some answers are false inside the sandbox although nothing was refused, so no block tells of them.
namespace zero::sandbox {

struct CaveatContext {
  const Intent& intent;
  std::string_view output;
  bool has_namespaces;
  bool has_own_users;
  const grant::Grants* grants;  ///< null if there is no gatekeeper
};

/// A sentence for each way in which a command seems to have been misled, with where the truth can be had.
Strings caveats_for(const CaveatContext& context);

}  // namespace zero::sandbox
