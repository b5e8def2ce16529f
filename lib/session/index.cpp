#include "session/index.hpp"

#include <fcntl.h>
#include <algorithm>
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

}  // namespace

Index::Index(const Path& file, Strings ids) : ids_(std::move(ids)) {
  if (const os::Fd fd(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)); fd)
    text_ = os::read_at(fd, 0, os::status_of(fd).st_size, file.native());
  // A sorted list of hashes stays in the processor's cache, as a map of strings would not.
  const std::hash<std::string_view> hash;
  std::vector<std::pair<size_t, size_t>> places;
  rows.reserve(ids_.size());
  for (const std::string& id : ids_) {
    places.emplace_back(hash(id), rows.size());
    rows.push_back({id});
  }
  std::ranges::sort(places);
  for (std::string_view rest = text_; !rest.empty(); ++lines_read) {
    const std::string_view line = take_line(rest);
    const Row row = line.ends_with("}\n") ? row_of(chomp(line)) : Row();
    const size_t key = hash(row.id);
    for (auto match = std::ranges::lower_bound(places, std::pair(key, size_t{0}));
         match != places.end() && match->first == key; ++match) {
      const size_t place = match->second;
      // A listing may add its line after a run has added a newer one.
      if (rows[place].id == row.id && row.updated_at >= rows[place].updated_at) rows[place] = row;
    }
  }
}

void Index::replace(Row& row, const Summary& summary) {
  row = row_of(replacements_.emplace_back(summary.to_json()));
}

}  // namespace zero::session
