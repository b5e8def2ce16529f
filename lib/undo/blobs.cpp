#include "undo/blobs.hpp"

#include <fcntl.h>
#include <mbedtls/sha256.h>
#include <unistd.h>
#include "base/encoding.hpp"
#include "undo/disk.hpp"

namespace zero::undo {
namespace {

constexpr size_t smallest_shared_blob = 256 * KiB;
constexpr std::string_view pool_name = "blobs";

/// `also` gets the same pieces, so that a copy has the right name even if its file is being changed.
std::string sha256_of(const ByteSource& source, const std::function<void(std::string_view)>& also) {
  mbedtls_sha256_context context;
  mbedtls_sha256_init(&context);
  mbedtls_sha256_starts(&context, 0);
  source.visit_pieces([&](std::string_view piece) {
    mbedtls_sha256_update(&context, reinterpret_cast<const unsigned char*>(piece.data()), piece.size());
    also(piece);
  });
  std::string digest(32, '\0');
  mbedtls_sha256_finish(&context, reinterpret_cast<unsigned char*>(digest.data()));
  return to_hex(digest);
}

}  // namespace

/// A blob that is being written. Where the system allows, it has no name yet, so a kill leaves nothing.
class Blobs::Staged {
 public:
  explicit Staged(const Path& directory) {
    os::make_private_directory(directory);
    file = os::Fd(open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
    path_ = concat("/proc/self/fd/", file.get());
    has_name_ = !file || access(path_.c_str(), F_OK) != 0;
    if (has_name_) file = os::open_private_file(path_ = directory / "staged", O_WRONLY | O_TRUNC);
  }
  Staged(const Staged&) = delete;
  Staged& operator=(const Staged&) = delete;
  ~Staged() {
    if (has_name_) unlink(path_.c_str());
  }

  bool same_as(const ByteSource& other) const {
    const os::Fd reader(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    size_t offset = 0;
    bool same = reader && os::status_of(reader).st_size == other.status().st_size;
    other.visit_pieces([&](std::string_view piece) {
      same = same && os::read_at(reader, offset, piece.size(), path_.native()) == piece;
      offset += piece.size();
    });
    return same;
  }

  void move_to(const Path& target) const {
    unlink(target.c_str());
    if ((has_name_ ? rename(path_.c_str(), target.c_str())
                   : linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, target.c_str(), AT_SYMLINK_FOLLOW)) != 0)
      throw SystemError(concat("cannot write ", target));
  }

  os::Fd file;

 private:
  Path path_;
  bool has_name_;
};

Blobs::Blobs(const Path& session_directory)
    : directory_(session_directory / "checkpoints/blobs"),
      pool_(shared_directory_for(session_directory) / pool_name) {}

Blobs::~Blobs() {
  for (const std::string& name : unsynced_) unlink((directory_ / name).c_str());
}

std::string Blobs::put(std::string_view content) {
  std::string name = sha256_hex(content);
  if (!reuse(name, content)) write(name, content);
  return name;
}

std::string Blobs::put_if_room(std::string_view content) {
  if (content.size() > largest_kept_file) return "";
  const std::string name = sha256_hex(content);
  return reuse(name, content) || if_room(content.size(), [&] { write(name, content); }) ? name : "";
}

std::string Blobs::put_if_room(const ByteSource& source) {
  if (source.size() > largest_kept_file) return "";
  if (source.size() < smallest_shared_blob) return put_if_room(source.read_all());
  std::string name;
  const auto copy = [&] {
    Staged staged(directory_);
    name = sha256_of(source, [&](std::string_view piece) {
      os::write_all(staged.file.get(), piece, directory_.native());
    });
    if (!reuse(name, source.size(), [&](const ByteSource& stored) { return staged.same_as(stored); }))
      install(staged, name, source.size());
  };
  if (if_room(source.size(), copy)) return name;
  // What is stored already needs no room.
  name = sha256_of(source, [](std::string_view) {});
  return reuse(name, source.size(), [&](const ByteSource& stored) { return stored.same_as(source); }) ? name
                                                                                                      : "";
}

bool Blobs::if_room(size_t size, const std::function<void()>& store) const {
  if (!has_room(directory_.parent_path().parent_path(), size)) return false;
  try {
    store();
    return true;
  } catch (const SystemError& error) {
    if (!is_out_of_room(error)) throw;
    return false;
  }
}

void Blobs::write(const std::string& name, std::string_view content) {
  Staged staged(directory_);
  os::write_all(staged.file.get(), content, (directory_ / name).native());
  install(staged, name, content.size());
}

bool Blobs::reuse(const std::string& name, std::string_view content) {
  return reuse(name, content.size(), [&](const ByteSource& stored) {
    std::string_view rest = content;
    stored.visit_pieces([&](std::string_view piece) {
      if (rest.starts_with(piece)) rest.remove_prefix(piece.size());
    });
    return stored.size() == content.size() && rest.empty();
  });
}

/// Whether the session has this blob now, because it had it already or could link to another's.
bool Blobs::reuse(const std::string& name, size_t size,
                  const std::function<bool(const ByteSource&)>& is_intact) {
  const Path own = directory_ / name;
  const Path pooled = pool_ / name;
  if (const auto stored = ByteSource::open(AT_FDCWD, own.c_str()); stored && is_intact(*stored)) return true;
  const auto stored = size < smallest_shared_blob ? std::nullopt : ByteSource::open(AT_FDCWD, pooled.c_str());
  if (!stored) return false;
  if (!is_intact(*stored)) {
    unlink(pooled.c_str());
    return false;
  }
  os::make_private_directory(directory_);
  if (link(pooled.c_str(), own.c_str()) != 0) return false;
  unsynced_.push_back(name);
  return true;
}

void Blobs::install(Staged& staged, const std::string& name, size_t size) {
  staged.move_to(directory_ / name);
  unsynced_.push_back(name);
  if (size >= smallest_shared_blob) unshared_.push_back(name);
}

void Blobs::sync() {
  sync_files(directory_, unsynced_);
  unsynced_.clear();
  for (const std::string& name : std::exchange(unshared_, {})) {
    // Sharing only saves space, so it may fail.
    mkdir(pool_.parent_path().c_str(), S_IRWXU);
    mkdir(pool_.c_str(), S_IRWXU);
    std::ignore = link((directory_ / name).c_str(), (pool_ / name).c_str());
  }
}

std::optional<std::string> Blobs::get(const std::string& name) const {
  if (name.empty() || contains(name, "/")) return std::nullopt;
  std::optional<std::string> content = os::read_small_file(directory_ / name, largest_kept_file);
  return content && sha256_hex(*content) == name ? std::move(content) : std::nullopt;
}

void Blobs::keep_only(const std::set<std::string>& names) const {
  for (const os::DirectoryEntry& entry : os::list_directory(directory_)) {
    if (!names.contains(entry.name)) unlink((directory_ / entry.name).c_str());
  }
}

void Blobs::drop_unshared(const Path& shared) {
  for (const os::DirectoryEntry& entry : os::list_directory(shared / pool_name)) {
    const Path path = shared / pool_name / entry.name;
    if (os::Stat status{}; lstat(path.c_str(), &status) == 0 && status.st_nlink == 1) unlink(path.c_str());
  }
}

}  // namespace zero::undo
