#include "undo/copies.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include "os/random.hpp"
#include "os/signals.hpp"
#include "undo/cursor.hpp"
#include "undo/disk.hpp"
#include "undo/manifest_file.hpp"
#include "workspace/resolve.hpp"

namespace zero::undo {
namespace {

constexpr int64_t disk_block_size = 4 * KiB;

/// Smallest first, so that a bound leaves out a few large files, and not many small ones.
std::vector<uint32_t> files_that_git_lacks(const TreeManifest& manifest) {
  std::vector<uint32_t> files;
  for (uint32_t i = 0; i < manifest.entries.size(); ++i) {
    const ManifestEntry& entry = manifest.entries[i];
    if (entry.content != ManifestEntry::Content::in_git && entry.is_covered() && entry.has_content() &&
        static_cast<size_t>(entry.size) <= largest_kept_file)
      files.push_back(i);
  }
  std::ranges::stable_sort(files, {}, [&](uint32_t index) { return manifest.entries[index].size; });
  return files;
}

bool holds_secret(const ByteSource& file, const mask::Masker& masker) {
  // The model is shown none of this, so it must not count among the masks that the model may copy.
  mask::MaskingStream stream(masker.as_known());
  file.visit_pieces([&](std::string_view piece) {
    if (stream.masked() == 0) stream.feed(piece);
  });
  stream.finish();
  return stream.masked() > 0;
}

}  // namespace

void Copies::complete(TreeManifest& manifest, workspace::Workspace& workspace, const mask::Masker& masker,
                      os::Time started, const std::function<void()>& before_writing) const {
  const std::vector<uint64_t> present = numbers();
  DirectoryCursor cursor(manifest);
  Strings added;
  const bool is_in_git = workspace::checkout_top(manifest.root).has_value();
  const auto keep = [&](uint32_t index, ManifestEntry& entry) {
    os::throw_if_stopped();
    const std::optional<ByteSource> file =
        ByteSource::open(cursor.enter(entry.parent), manifest.name_of(index));
    if (file) entry.observe(file->status(), started);
    if (file && entry.content == ManifestEntry::Content::copied && still_holds(entry.copy(), *file)) return;
    entry.content = ManifestEntry::Content::none;
    if (!file || file->size() > largest_kept_file) return;
    entry.secret = workspace.secrets().must_not_be_copied(manifest.path_of(index), file->status());
    // Logs and local settings are not meant to be shared, and often have a secret's value in them.
    if (!entry.secret && (entry.git_ignores || !is_in_git)) entry.secret = holds_secret(*file, masker);
    // The manifest must still fit afterwards.
    if (entry.secret || !has_room(directory_, file->size() + stored_size(manifest))) return;
    if (added.empty()) before_writing();
    if (const std::optional<uint64_t> number = add(*file)) {
      entry.set_copy(*number);
      added.push_back(concat(*number));
    }
  };
  int64_t total = 0;
  for (const uint32_t index : files_that_git_lacks(manifest)) {
    ManifestEntry entry = manifest.entries[index];
    const int64_t space = std::max(entry.size, disk_block_size);
    const bool fits = total + space <= most_copied;
    if (!fits || !std::ranges::binary_search(present, entry.copy()))
      entry.content = ManifestEntry::Content::none;
    if (fits && (entry.content == ManifestEntry::Content::none || entry.racy)) keep(index, entry);
    if (entry.content == ManifestEntry::Content::copied) total += space;
    manifest.update(index, entry);
  }
  sync_files(directory_, added);
}

bool Copies::still_holds(uint64_t number, const ByteSource& file) const {
  const std::optional<ByteSource> copy = open(number);
  return copy && copy->same_as(file);
}

std::optional<uint64_t> Copies::add(const ByteSource& file) const {
  const uint64_t number = os::random_below(INT64_MAX);
  try {
    const os::Fd copy = os::open_private_file(directory_ / concat(number), O_WRONLY | O_EXCL);
    file.copy_to(copy);
    // The disk can work on a large one while the next is copied.
    if (file.size() > MiB) sync_file_range(copy.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
    return number;
  } catch (const SystemError&) {
    remove(number);
    return std::nullopt;
  }
}

std::optional<ByteSource> Copies::open(uint64_t number) const {
  return ByteSource::open(AT_FDCWD, (directory_ / concat(number)).c_str());
}

std::vector<uint64_t> Copies::numbers() const {
  std::vector<uint64_t> numbers;
  os::visit_directory(directory_, [&](std::string_view name, os::EntryType) {
    if (const std::optional<int64_t> number = parse_count(name)) numbers.push_back(*number);
  });
  std::ranges::sort(numbers);
  return numbers;
}

void Copies::remove(uint64_t number) const {
  unlink((directory_ / concat(number)).c_str());
}

}  // namespace zero::undo
