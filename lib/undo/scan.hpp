#pragma once

#include "undo/manifest.hpp"

namespace zero::undo {

/// Brings a manifest up to date with its tree, at the cost of one stat for each entry: a directory is listed
/// again only if it or its ignore rules have changed. No index changes, and what was covered stays so.
/// `started` is a time before the call, and `data` is $DATA. False if the tree has too many names, some of
/// which are then missing.
bool scan(TreeManifest& manifest, const Path& data, os::Time started);

}  // namespace zero::undo
