#include "broker/name_changes.hpp"

#include <sys/syscall.h>

#include <algorithm>

#include "os/shared_memory.hpp"

namespace zero::broker {
namespace {

/// Which arguments of a call are paths whose meaning it changes.
std::vector<size_t> changed_arguments(int call) {
  switch (call) {
#ifdef SYS_rename
    case SYS_rename: return {0, 1};
    case SYS_link: return {1};
    case SYS_unlink:
    case SYS_rmdir: return {0};
#endif
    case SYS_renameat:
    case SYS_renameat2: return {1, 3};
    case SYS_linkat: return {3};
    case SYS_unlinkat: return {1};
    default: return {};
  }
}

}  // namespace

NameChanges::NameChanges() : is_noted_(os::make_shared_with_forks<Table>()) {}

bool& NameChanges::is_noted(std::string_view name) const {
  return (*is_noted_)[std::hash<std::string_view>()(name) % is_noted_->size()];
}

bool NameChanges::note(const Call& call) const try {
  for (const size_t index : changed_arguments(call.number())) {
    const Strings parts = split(call.text_at(call.argument(index)), "/");
    if (!parts.empty()) is_noted(parts.back()) = true;
  }
  return true;
} catch (const SystemError&) {
  note_all();
  return false;
}

bool NameChanges::may_include(const Path& path) const {
  return std::ranges::any_of(split(path.native(), "/"),
                             [&](const std::string& name) { return is_noted(name); });
}

}  // namespace zero::broker
