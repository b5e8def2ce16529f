#pragma once

#include <string>

namespace zero::credential {

/// A server's verdict on a credential.
struct KeyVerdict {
  enum class Kind {
    accepted,
    refused,
    unreachable,
    unknown,  ///< it answered, but not in a way that tells
  };

  Kind kind;
  std::string detail;  ///< none of the server's own words
};

}  // namespace zero::credential
