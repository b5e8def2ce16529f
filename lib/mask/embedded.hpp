#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

// Secrets that are part of a larger value, and that a program may print without the rest.
namespace zero::mask {

struct Credential {
  std::string name;  ///< what stands before the value, which matters if that is commonplace
  std::string value;
  std::string_view written;  ///< where it stands in the larger value
};

/// Those in any value: a URL's password, the token in `URL|token`, and `password=...` in a query, a
/// connection string or a command line.
std::vector<Credential> credentials_inside(std::string_view value);
/// The pieces of a value that is a credential as a whole: what follows "Bearer", the keys in a list, the
/// long words of a URL.
Strings pieces_of_credential(std::string_view value);

}  // namespace zero::mask
