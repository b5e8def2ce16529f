#include "undo/secret.hpp"

#include "undo/state.hpp"
#include "workspace/secret_names.hpp"

namespace zero::undo {

bool must_not_be_copied(workspace::Workspace& workspace, const Path& path, const os::Stat& status) {
  workspace::Secrets& secrets = workspace.secrets();
  return workspace::secrecy_of_path(shown(path, workspace.folder()), false) != workspace::Secrecy::ordinary ||
         secrets.allowed().contains(path) || secrets.covers(path) ||
         (S_ISREG(status.st_mode) && secrets.is_hard_link_to_one(status));
}

}  // namespace zero::undo
