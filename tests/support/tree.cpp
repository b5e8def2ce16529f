#include "support/tree.hpp"

#include "protocol/refusal.hpp"

namespace zero::test {

void Tree::link(const Path& path, const Path& target) const {
  std::filesystem::create_directories((work / path).parent_path());
  std::filesystem::create_symlink(target, work / path);
}

void Tree::hard_link(const Path& path, const Path& existing) const {
  std::filesystem::create_hard_link(work / existing, work / path);
}

workspace::Workspace Tree::open(workspace::Bounds bounds) const {
  bounds.directory = work / bounds.directory;
  return {bounds, config::Directories(environment)};
}

std::string try_reading(workspace::Workspace& workspace, std::string_view path) {
  try {
    return os::read_all(workspace.open(workspace.locate(path, workspace::Access::read)).fd.get(), MiB, path);
  } catch (const Refusal& refusal) {
    return concat("refused: ", refusal.what());
  } catch (const Error& error) {
    return concat("failed: ", error.what());
  }
}

}  // namespace zero::test
