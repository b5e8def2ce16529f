#pragma once

#include <functional>
#include "mask/masker.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {

struct DiffReport {
  Strings notes;
  bool exact = true;  ///< false if something was masked or left out
};

/// Hands `print` the patch of each file that the session changed, with paths from the top of its checkout.
DiffReport write_diff(const Path& session_directory, const Timeline& timeline, const mask::Masker& masker,
                      const std::function<void(std::string_view)>& print);

}  // namespace zero::undo
