#include "session/index.hpp"

#include <fcntl.h>
#include <bit>
#include "base/flat_json.hpp"
#include "os/file.hpp"

namespace zero::session {
namespace {

/// Its id and times have no escapes, so the views are into the line.
Index::Row row_of(std::string_view line) {
  Index::Row row{.line = line};
  for (json::FlatReader reader(line); reader.next();) {
    if (reader.key() == "sessionId") {
      row.id = reader.text();
    } else if (reader.key() == "updatedAt") {
      row.updated_at = reader.text();
    } else if (reader.key() != "createdAt") {
      row.is_running = reader.key() == "status" && reader.text() == "running";
      break;
    }
  }
  const auto is_inside = [&](std::string_view part) {
    return part.empty() || (part.begin() > line.begin() && part.end() < line.end());
  };
  return is_inside(row.id) && is_inside(row.updated_at) ? row : Index::Row();
}

/// A hash table in one block, which stays in the processor's cache as a std::unordered_map would not.
class RowsById {
 public:
  explicit RowsById(size_t count) : slots_(std::bit_ceil(4 * count + 1)) {}

  /// Null for an id that it lacks.
  Index::Row*& operator[](std::string_view id) {
    for (size_t hash = std::hash<std::string_view>()(id);; ++hash) {
      Index::Row*& slot = slots_[hash & (slots_.size() - 1)];
      if (!slot || slot->id == id) return slot;
    }
  }

 private:
  std::vector<Index::Row*> slots_;
};

}  // namespace

Index::Index(const Path& file, Strings ids) : ids_(std::move(ids)) {
  if (const os::Fd fd(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)); fd)
    text_ = os::read_at(fd, 0, os::status_of(fd).st_size, file.native());
  rows.reserve(ids_.size());
  RowsById by_id(ids_.size());
  for (const std::string& id : ids_) by_id[id] = &rows.emplace_back(Row{id});
  for (std::string_view rest = text_; !rest.empty(); ++lines_read) {
    const std::string_view line = take_line(rest);
    const Row row = line.ends_with("}\n") ? row_of(chomp(line)) : Row();
    // A listing may add its line after a run has added a newer one.
    if (Row* known = by_id[row.id]; known && row.updated_at >= known->updated_at) *known = row;
  }
}

void Index::replace(Row& row, const Summary& summary) {
  row = row_of(replacements_.emplace_back(summary.to_json()));
}

}  // namespace zero::session
