#pragma once

#include <string_view>

#include "mask/settings.hpp"

namespace zero::mask {

/// What the name and the first characters of a secret file tell about it.
struct FileKind {
  Format format;
  bool is_template;          ///< such as .env.example, where only a real-looking value is a secret
  bool is_key_file;          ///< it exists only to hold a key or a token
  bool has_credential_name;  ///< such as db_password
};

FileKind kind_of_file(std::string_view path, std::string_view text);

}  // namespace zero::mask
