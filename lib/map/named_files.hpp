#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::map {

/// The files that a record names, as they are now.
struct NamedFiles {
  Strings digests;  ///< sorted; one for each file, of its path and its content
  std::filesystem::file_time_type last_modified = std::filesystem::file_time_type::min();
};

/// A file is named by the whole record, by a string in a JSON record, or by a field or a word of either. A
/// directory is named only by the first two, and stands for the names, sizes and times of what is in it.
NamedFiles files_named_by(std::string_view record, const Path& workspace);

}  // namespace zero::map
