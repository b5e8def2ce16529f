#pragma once

#include "base/error.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::undo {

/// $DATA/undo, which holds what all sessions share.
Path shared_directory_for(const Path& session_directory);

/// Whether the disk of `directory` can take a file of `size` bytes and still have room for everything else.
bool has_room(const Path& directory, size_t size);
bool is_out_of_room(const SystemError& error);

/// Makes these files of `directory` durable, with their names.
void sync_files(const Path& directory, const Strings& names);

}  // namespace zero::undo
