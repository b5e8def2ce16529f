#pragma once

#include <optional>

#include "base/path.hpp"
#include "config/settings.hpp"

namespace zero::lsp {

struct Server {
  Strings command;
  Strings extensions;  ///< of the files that it serves, without the dot

  bool serves(const Path& file) const;
};

/// The server for a file: the one that the config names, or else the first usual one that is in
/// `search_path`.
std::optional<Server> server_for(const Path& file, const config::Settings& settings,
                                 std::string_view search_path);

/// The protocol's name for a file's language.
std::string language_of(const Path& file);

}  // namespace zero::lsp
