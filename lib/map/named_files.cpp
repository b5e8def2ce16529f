#include "map/named_files.hpp"

#include <nlohmann/json.hpp>

#include <climits>
#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "os/file.hpp"

namespace zero::map {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_names = 1000;
constexpr size_t max_hashed_size = 16 * MiB;
constexpr size_t max_directory_entries = 10'000;
constexpr size_t file_digest_size = 16;

void add_json_strings(const Json& value, Strings& strings) {
  if (value.is_string()) strings.push_back(value);
  if (!value.is_structured()) return;
  for (const Json& member : value) add_json_strings(member, strings);
}

class FileFinder {
 public:
  explicit FileFinder(const Path& workspace) : workspace_(workspace) {}

  void try_name(std::string_view name, bool may_be_directory) {
    if (name.empty() || name.size() >= PATH_MAX || tried_.size() == max_names || !tried_.emplace(name).second)
      return;
    const Path path = workspace_ / name;
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    if (!fs::is_regular_file(status) && !(may_be_directory && fs::is_directory(status))) return;
    const std::string state = fs::is_directory(status) ? listing_of(path) : content_or_stamp(path);
    found_.digests.push_back(sha256_hex(concat(name, "\n", state)).substr(0, file_digest_size));
  }

  NamedFiles found() && {
    std::ranges::sort(found_.digests);
    return std::move(found_);
  }

 private:
  std::string stamp_of(const Path& file) {
    std::error_code gone;
    const fs::file_time_type modified = fs::last_write_time(file, gone);
    found_.last_modified = std::max(found_.last_modified, modified);
    return concat(fs::file_size(file, gone), " ", modified.time_since_epoch().count());
  }

  /// The content counts, since a checkout or a build gives a file a new time without changing it.
  std::string content_or_stamp(const Path& file) {
    std::string stamp = stamp_of(file);
    try {
      return os::read_small_file(file, max_hashed_size).value_or("");
    } catch (const Error&) {
      return stamp;
    }
  }

  std::string listing_of(const Path& directory) {
    Strings lines;
    std::error_code unreadable;
    fs::recursive_directory_iterator entry(directory, fs::directory_options::skip_permission_denied,
                                           unreadable);
    for (size_t seen = 0; entry != end(entry) && seen < max_directory_entries;
         entry.increment(unreadable), ++seen) {
      if (entry->path().filename() == ".git") entry.disable_recursion_pending();
      if (entry->is_regular_file(unreadable))
        lines.push_back(concat(entry->path(), " ", stamp_of(entry->path())));
    }
    std::ranges::sort(lines);
    return join(lines, "\n");
  }

  const Path& workspace_;
  std::set<std::string> tried_;
  NamedFiles found_;
};

}  // namespace

NamedFiles files_named_by(std::string_view record, const Path& workspace) {
  Strings texts;
  add_json_strings(json::parse_or_null(record), texts);
  if (texts.empty()) texts.emplace_back(record);
  FileFinder finder(workspace);
  for (const std::string& text : texts) {
    finder.try_name(text, true);
    finder.try_name(trim(text), true);
  }
  // A name may hold blanks or commas, so each way of cutting is tried: TSV, CSV, the output of grep, and
  // prose.
  for (const char* separators : {"\t\n", ",;|\"", ":", " \t\n", " \t\n,;:|=\"'`()[]<>?!"}) {
    for (const std::string& text : texts) {
      for (const std::string& field : split(text, separators)) {
        const std::string_view name = trim(field);
        finder.try_name(name.substr(0, name.size() - name.ends_with('.')), false);
      }
    }
  }
  return std::move(finder).found();
}

}  // namespace zero::map
