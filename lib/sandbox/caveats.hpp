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

/// `nginx -t` ends by opening its pid file, after all that it has to say of the config. That is worth a
/// caveat, but it kept the command from nothing.
bool is_nginx_test_at_pid_file(std::string_view line, std::string_view next_lines);

/// A sentence for each way in which a command seems to have been misled, with where the truth can be had.
Strings caveats_for(const CaveatContext& context);

}  // namespace zero::sandbox
