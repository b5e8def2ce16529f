#include "map/store.hpp"

#include <nlohmann/json.hpp>

#include <fcntl.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/version.hpp"
#include "os/file.hpp"

namespace zero::map {
namespace {

constexpr int results_version = 1;
constexpr std::string_view first_field = R"("input":)";

/// As std::ranges::equal_range, which clang-tidy 14 can't parse with this standard library.
template <typename Item, typename Key, typename Projection>
std::span<Item> equal_span(std::span<Item> items, const Key& key, Projection projection) {
  return {std::ranges::lower_bound(items, key, {}, projection),
          std::ranges::upper_bound(items, key, {}, projection)};
}

}  // namespace

ResultStore::ResultStore(const Path& file, const config::Warn& warn, const Past& past)
    : files_{file},
      created_(past.created),
      warn_(warn),
      log_(file),
      reader_(os::open_private_file(file, O_RDONLY)) {
  files_.insert(files_.end(), past.files.begin(), past.files.end());
  for (uint32_t number = 0; number < files_.size(); ++number) {
    os::LogReader lines(files_[number]);
    size_t damaged = 0;
    for (size_t offset = 0; const std::optional<std::string_view> line = lines.next();
         offset = lines.offset())
      damaged += !load(*line, number, offset);
    if (damaged > 0)
      warn(concat(files_[number], " has ", count_of(damaged, "damaged line"), "; those records run again"));
  }
  std::ranges::sort(earlier_, {},
                    [](const Earlier& one) { return std::tie(one.record, one.exit, one.file, one.index); });
  if (log_.size() > 0) log_.sync();  // the last run may have been killed before it could
}

bool ResultStore::load(std::string_view line, uint32_t file, size_t offset) {
  const Json result = json::parse_or_null(line);
  refuse_if_newer(files_[file].native(), json::count(result, "version"), results_version);
  const std::string& digest = json::text(result, "record");
  const int64_t exit = json::count(result, "exit", -1);
  if (digest.size() != Digest().size() || exit < 0 || !contains(line, first_field)) return false;
  Earlier& earlier = earlier_.emplace_back(Earlier{{},
                                                   static_cast<int>(exit),
                                                   file,
                                                   static_cast<size_t>(json::count(result, "index")),
                                                   {offset, line.size()}});
  std::ranges::copy(digest, earlier.record.begin());
  note_spend(result);
  if (file > 0) return true;
  for (std::string& changed : split(json::text(result, "changed"), " "))
    own_changes_.insert(std::move(changed));
  return true;
}

void ResultStore::note_spend(const Json& result) {
  const Json& dollars = json::member(result, "cost");
  const Spend spend{json::count(result, "tokens"),
                    dollars.is_number() ? Money::from_dollars(dollars) : Money()};
  costliest_ = {std::max(costliest_.tokens, spend.tokens), std::max(costliest_.cost, spend.cost)};
  if (json::count(result, "exit") != 0) return;
  spent_on_done_.add(spend);
  ++done_count_;
}

ResultStore::Spend ResultStore::mean() const {
  const auto count = static_cast<int64_t>(done_count_);
  return {spent_on_done_.tokens / count, {spent_on_done_.cost.nanos / count}};
}

void ResultStore::sync() {
  if (!std::exchange(is_synced_, true)) log_.sync();
}

ResultStore::Digest ResultStore::digest_of(std::string_view record) {
  Digest digest;
  sha256_hex(record).copy(digest.data(), digest.size());
  return digest;
}

std::span<const ResultStore::Earlier> ResultStore::find(std::string_view record,
                                                        std::optional<Exit> exit) const {
  const std::span all = equal_span(std::span(earlier_), digest_of(record), &Earlier::record);
  return exit ? equal_span(all, static_cast<int>(*exit), &Earlier::exit) : all;
}

std::string ResultStore::line_of(const Earlier& earlier) const {
  const Path& file = files_[earlier.file];
  return os::read_at(os::open_private_file(file, O_RDONLY), earlier.place.offset, earlier.place.size,
                     file.native());
}

bool ResultStore::stands_for(const std::string& line, const NamedFiles& files) const {
  const Strings then = split(json::text(json::parse_or_null(line), "files"), " ");
  if (then.empty()) return files.last_modified <= created_;
  return then.size() == files.digests.size() &&
         std::ranges::all_of(files.digests, [&](const std::string& now) {
           return std::ranges::binary_search(then, now) || own_changes_.contains(now);
         });
}

const ResultStore::Earlier* ResultStore::take(std::string_view record, const NamedFiles& files) {
  for (const Earlier& earlier : find(record, Exit::done)) {
    if (earlier.is_taken || !stands_for(line_of(earlier), files)) continue;
    earlier.is_taken = true;
    return &earlier;
  }
  return nullptr;
}

std::optional<ResultStore::Place> ResultStore::take_done(std::string_view record, const NamedFiles& files) {
  const Earlier* earlier = take(record, files);
  if (!earlier) return std::nullopt;
  if (earlier->file == 0) return earlier->place;
  warn_("some results are from before this map last ran without --resume");
  return append(line_of(*earlier));  // so that it outlives the file that it was set aside in
}

Strings ResultStore::waiting_sessions(std::string_view record) const {
  const auto session_of = [this](const Earlier& earlier) -> std::string {
    return json::text(json::parse_or_null(line_of(earlier)), "session");
  };
  Strings sessions;
  std::ranges::transform(find(record, Exit::waiting), std::back_inserter(sessions), session_of);
  if (sessions.empty()) return sessions;
  for (const Earlier& done : find(record, Exit::done)) std::erase(sessions, session_of(done));
  return sessions;
}

bool ResultStore::failed_before(std::string_view record, std::optional<Exit> exit) const {
  const std::span<const Earlier> results = find(record, exit);
  return !results.empty() && results.back().exit != static_cast<int>(Exit::done);
}

ResultStore::Place ResultStore::add(std::string_view record, size_t index, std::string_view fields,
                                    const NamedFiles& files, const NamedFiles& files_before) {
  const Digest digest = digest_of(record);
  Strings changed;
  std::ranges::set_difference(files.digests, files_before.digests, std::back_inserter(changed));
  const auto list = [](std::string_view key, const Strings& digests) {
    return digests.empty() ? "" : concat('"', key, R"(":")", join(digests, " "), R"(",)");
  };
  const std::string line = concat(R"({"version":)", results_version, R"(,"record":")",
                                  std::string_view(digest.data(), digest.size()), R"(","index":)", index, ",",
                                  list("files", files.digests), list("changed", changed), fields, "}");
  note_spend(json::parse_or_null(line));
  return append(line);
}

ResultStore::Place ResultStore::append(const std::string& line) {
  const Place place{log_.size(), line.size()};
  log_.append(line);
  is_synced_ = false;
  return place;
}

std::string ResultStore::line_at(Place place, size_t index) const {
  const std::string stored = os::read_at(reader_, place.offset, place.size, files_[0].native());
  return concat(R"({"index":)", index, ",", std::string_view(stored).substr(stored.find(first_field)), "\n");
}

}  // namespace zero::map
