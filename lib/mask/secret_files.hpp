#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mask/embedded.hpp"
#include "mask/stand_in.hpp"

namespace zero::mask {

struct FileSecret {
  std::string_view written;              ///< a view into the file's content, never empty
  std::vector<Credential> values;        ///< what programs may read there
  std::string stand_in{stand_in_value};  ///< what can replace it so that the file still parses
  bool is_private_key = false;           ///< the body of a PEM block, whose lines are not among the values
};

/// The secrets in a file, in order and not overlapping. Both the masker and the stand-in are made from them.
/// The path tells the formats that the content doesn't. `is_listed` is as in StandInOptions.
std::vector<FileSecret> secrets_in_file(std::string_view path, std::string_view content, bool is_listed);

}  // namespace zero::mask
