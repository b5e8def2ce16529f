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

}  // namespace

Store::Store(const Path& file, const config::Warn& warn)
    : file_(file), log_(file), reader_(os::open_private_file(file, O_RDONLY)) {
  os::LogReader lines(file);
  size_t damaged = 0;
  for (size_t offset = 0; const std::optional<std::string_view> line = lines.next(); offset = lines.offset())
    damaged += !load(*line, offset);
  if (damaged > 0)
    warn(concat(file, " has ", count_of(damaged, "damaged line"), "; those records run again"));
  std::ranges::sort(earlier_, {},
                    [](const Earlier& one) { return std::tie(one.record, one.exit, one.index); });
  if (!is_empty()) log_.sync();  // the last run may have been killed before it could
}

bool Store::load(std::string_view line, size_t offset) {
  const Json result = json::parse_or_null(line);
  refuse_if_newer(file_.native(), json::count(result, "version"), results_version);
  const std::string& digest = json::text(result, "record");
  const int64_t exit = json::count(result, "exit", -1);
  if (digest.size() != Digest().size() || exit < 0 || !contains(line, first_field)) return false;
  Earlier& earlier = earlier_.emplace_back(Earlier{
      {}, static_cast<int>(exit), static_cast<size_t>(json::count(result, "index")), {offset, line.size()}});
  std::ranges::copy(digest, earlier.record.begin());
  note_spend(result);
  return true;
}

void Store::note_spend(const Json& result) {
  dearest_.tokens = std::max(dearest_.tokens, json::count(result, "tokens"));
  if (const Json& dollars = json::member(result, "cost"); dollars.is_number())
    dearest_.cost = std::max(dearest_.cost, Money::from_dollars(dollars));
}

Store::Digest Store::digest_of(std::string_view record) {
  Digest digest;
  sha256_hex(record).copy(digest.data(), digest.size());
  return digest;
}

size_t Store::find(std::string_view record, Exit exit) const {
  const auto key_of = [](const Earlier& one) { return std::pair(one.record, one.exit); };
  const std::pair wanted(digest_of(record), static_cast<int>(exit));
  const auto found = std::ranges::lower_bound(earlier_, wanted, {}, key_of);
  return found != earlier_.end() && key_of(*found) == wanted ? found - earlier_.begin() : npos;
}

std::optional<Store::Place> Store::take_done(std::string_view record) {
  const size_t position = find(record, Exit::done);
  if (position == npos) return std::nullopt;
  earlier_[position].exit = -1;
  return earlier_[position].place;
}

bool Store::failed_before(std::string_view record, Exit exit) const {
  return find(record, exit) != npos;
}

Store::Place Store::add(std::string_view record, size_t index, std::string_view fields) {
  const Digest digest = digest_of(record);
  const std::string line =
      concat(R"({"version":)", results_version, R"(,"record":")",
             std::string_view(digest.data(), digest.size()), R"(","index":)", index, ",", fields, "}");
  const Place place{log_.size(), line.size()};
  log_.append(line);
  log_.sync();
  note_spend(json::parse_or_null(line));
  return place;
}

std::string Store::line_at(Place place, size_t index) const {
  const std::string stored = os::read_at(reader_, place.offset, place.size, file_.native());
  return concat(R"({"index":)", index, ",", std::string_view(stored).substr(stored.find(first_field)), "\n");
}

}  // namespace zero::map
