#pragma once

#include <string_view>

// Which names mark a secret. Names are compared in any letter case and Unicode normal form.
namespace zero::workspace {

enum class Secrecy {
  ordinary,
  unless_certificates,  ///< a .pem file: pip and curl need theirs, so its content decides
  secret,
};

/// For a folder called `name` inside one called `parent`.
bool is_secret_folder(std::string_view parent, std::string_view name);
Secrecy secrecy_of_file_name(std::string_view name);
/// .env.example and its kin.
bool is_template_name(std::string_view name);
/// For a path relative to a root, so that a workspace inside a secret folder still works.
Secrecy secrecy_of_path(std::string_view relative, bool is_folder);

/// Whether an open .pem file holds certificates and no other kind of block.
bool holds_only_certificates(int fd);

}  // namespace zero::workspace
