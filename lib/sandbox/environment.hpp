#pragma once

#include "base/text.hpp"
#include "mask/masker.hpp"
#include "os/environment.hpp"

namespace zero::sandbox {

/// The variables that commands get, and those that they don't.
struct CommandEnvironment {
  os::Environment passed;
  Strings withheld;  ///< the names, less those that only describe the user's own session
};

/// Passes what builds and tests go by, unless it holds a credential, and whatever `patterns` name. A glob
/// among those passes none of `own_keys`, which must be named in full. It adds what keeps a program from
/// waiting for a person.
CommandEnvironment command_environment(const os::Environment& environment, const Strings& patterns,
                                       const Strings& own_keys, const mask::Masker& masker);

}  // namespace zero::sandbox
