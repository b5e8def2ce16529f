#include "workspace/git_index.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/file.hpp"
#include "workspace/git_layout.hpp"

// The format is in gitformat-index(5).
namespace zero::workspace {
namespace {

constexpr size_t largest_index = 512 * MiB;
constexpr size_t longest_index_path = 8 * KiB;
constexpr size_t longest_index_entry = longest_index_path + 128;
constexpr size_t index_window = 64 * KiB;

uint32_t big_endian_at(std::string_view bytes, size_t offset) {
  const auto byte = [&](size_t i) { return uint32_t{static_cast<unsigned char>(bytes[offset + i])}; };
  return byte(0) << 24 | byte(1) << 16 | byte(2) << 8 | byte(3);
}

int64_t index_time_at(std::string_view bytes, size_t offset) {
  return int64_t{big_endian_at(bytes, offset)} * 1'000'000'000 + big_endian_at(bytes, offset + 4);
}

bool stays_in_work_tree(std::string_view path) {
  for (size_t start = 0; start <= path.size();) {
    const std::string_view name = path.substr(start, path.find('/', start) - start);
    if (name.empty() || (name[0] == '.' && (name == "." || name == ".." || name == ".git"))) return false;
    start += name.size() + 1;
  }
  return true;
}

class IndexParser {
 public:
  IndexParser(const IndexSource& source, size_t hash_size) : source_(source), hash_size_(hash_size) {}

  /// Gives whether the whole index was well formed. `visit` may be empty.
  bool parse(const std::function<void(const IndexEntry&)>& visit) {
    const std::string_view header = peek(12);
    if (header.size() < 12 || !header.starts_with("DIRC")) return false;
    version_ = big_endian_at(header, 4);
    if (version_ < 2 || version_ > 4) return false;
    offset_ = header.size();
    for (uint32_t left = big_endian_at(header, 8); left > 0; --left) {
      IndexEntry entry;
      if (!take_entry(entry)) return false;
      if (visit && stays_in_work_tree(entry.path)) visit(entry);
    }
    return skip_extensions();
  }

 private:
  std::string_view peek(size_t size) {
    if (offset_ + size > window_start_ + window_.size() && !at_last_window_) {
      window_start_ = offset_;
      window_ = source_(offset_, index_window);
      at_last_window_ = window_.size() < index_window;
    }
    return std::string_view(window_).substr(std::min(offset_ - window_start_, window_.size()), size);
  }

  bool take_entry(IndexEntry& entry) {
    const std::string_view bytes = peek(longest_index_entry);
    const size_t flags_at = 40 + hash_size_;
    if (bytes.size() < flags_at + 4) return false;
    const uint32_t flags = big_endian_at(bytes, flags_at) >> 16;
    const bool extended = (flags & 0x4000) != 0;
    size_t start = flags_at + (extended ? 4 : 2);
    if ((extended && version_ == 2) || (version_ == 4 && !shorten_path(bytes, start))) return false;
    const size_t end = bytes.find('\0', start);
    if (end == npos) return false;
    std::string_view path = bytes.substr(start, end - start);
    if (version_ == 4) path = path_.append(path);
    if (path.size() > longest_index_path || std::min<size_t>(path.size(), 0xfff) != (flags & 0xfff))
      return false;
    offset_ += version_ == 4 ? end + 1 : (end + 8) / 8 * 8;
    entry = {.path = path,
             .object = bytes.substr(40, hash_size_),
             .stage = static_cast<int>(flags >> 12 & 3),
             .mode = big_endian_at(bytes, 24),
             .inode = big_endian_at(bytes, 20),
             .size = big_endian_at(bytes, 36),
             .changed_ns = index_time_at(bytes, 0),
             .modified_ns = index_time_at(bytes, 8)};
    return true;
  }

  /// In version 4 a path starts with the number of bytes to drop from the end of the one before.
  bool shorten_path(std::string_view bytes, size_t& position) {
    for (size_t dropped = 0; position < bytes.size(); dropped = (dropped + 1) << 7) {
      const auto byte = static_cast<unsigned char>(bytes[position++]);
      dropped |= byte & 0x7f;
      if (dropped > path_.size()) return false;
      if (byte >= 0x80) continue;
      path_.resize(path_.size() - dropped);
      return true;
    }
    return false;
  }

  /// They must end exactly one checksum before the end, which tells the two kinds of hash apart.
  bool skip_extensions() {
    for (int count = 0; count < 64; ++count) {
      const std::string_view rest = peek(hash_size_ + 1);
      if (rest.size() <= hash_size_) return rest.size() == hash_size_;
      offset_ += 8 + size_t{big_endian_at(rest, 4)};
    }
    return false;
  }

  const IndexSource& source_;
  size_t hash_size_;
  std::string window_;
  size_t window_start_ = 0;
  bool at_last_window_ = false;
  size_t offset_ = 0;
  uint32_t version_ = 0;
  std::string path_;
};

}  // namespace

void parse_git_index(const IndexSource& source, const std::function<void(const IndexEntry&)>& visit) {
  for (const size_t hash_size : {sha1_size, sha256_size}) {
    if (IndexParser(source, hash_size).parse({}) && IndexParser(source, hash_size).parse(visit)) return;
  }
}

void visit_git_index(const Path& checkout, const std::function<void(const IndexEntry&)>& visit) {
  const Path path = git_directory_of(checkout) / "index";
  const os::Fd file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) return;
  const os::Stat status = os::status_of(file);
  if (!S_ISREG(status.st_mode) || static_cast<size_t>(status.st_size) > largest_index) return;
  const auto read_part = [&](size_t offset, size_t size) {
    std::string bytes(size, '\0');
    bytes.resize(std::max<ssize_t>(0, pread(file.get(), bytes.data(), size, static_cast<off_t>(offset))));
    return bytes;
  };
  parse_git_index(read_part, visit);
}

}  // namespace zero::workspace
