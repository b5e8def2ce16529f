#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"

// Changes to a .env file, which keep its other lines as they are and leave it with mode 0600.
namespace zero::credential {

/// Assigns what was typed or piped to the first of `names`, in place of every assignment to any of them. A
/// bare secret keeps the address of the token that it replaces.
void store(const Path& file, const Strings& names, std::string_view input, bool may_span_lines = false);
/// The names that have a value there.
Strings stored_names(const Path& file);
/// Whether there was anything to remove.
bool remove_stored(const Path& file, const Strings& names);

}  // namespace zero::credential
