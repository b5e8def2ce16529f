#include "run/known_secrets.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::run {
namespace {

constexpr size_t largest_file = MiB;
constexpr size_t most_in_all = 8 * MiB;

/// Credential files are small, so this order keeps a cache in a secret folder from using up the bound.
/// Nothing else is opened: that would wake a program that waits to write to a FIFO.
std::vector<std::pair<size_t, Path>> regular_files_by_size(const workspace::Stock& stock) {
  std::vector<std::pair<size_t, Path>> files;
  for (const Path& path : stock.files) {
    os::Stat status{};
    if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      files.emplace_back(status.st_size, path);
  }
  std::ranges::sort(files);
  return files;
}

std::string content_if_readable(const Path& path) {
  try {
    return os::read_small_file(path, largest_file).value_or("");
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

void learn_environment(mask::Masker& masker, const os::Environment& environment) {
  for (const auto& [name, value] : environment.all()) masker.add_variable(name, value);
}

void learn_secret_files(mask::Masker& masker, const workspace::Stock& stock) {
  size_t total = 0;
  for (const auto& [size, path] : regular_files_by_size(stock)) {
    total += size;
    if (size > largest_file || total > most_in_all) break;
    masker.add_file(path.native(), content_if_readable(path));
  }
}

void learn_hard_linked_files(mask::Masker& masker, const workspace::Stock& stock) {
  workspace::Stock linked;
  for (const Path& path : stock.files) {
    if (os::Stat status{}; lstat(path.c_str(), &status) == 0 && status.st_nlink > 1)
      linked.files.insert(path);
  }
  learn_secret_files(masker, linked);
}

}  // namespace zero::run
