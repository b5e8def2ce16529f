#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace zero::mcp {

/// What a WWW-Authenticate header asks of a bearer of tokens.
struct Challenge {
  std::string error;
  Strings scopes;
  std::string metadata_url;

  static Challenge parse(std::string_view header);
  bool wants_more_scope() const { return error == "insufficient_scope"; }
};

/// `scopes`, and after them those of `more` that are new.
Strings scope_union(Strings scopes, const Strings& more);

}  // namespace zero::mcp
