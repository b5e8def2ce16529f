#include "usage/month_sums.hpp"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace zero::usage {
namespace {

/// Reading this much of the ledger takes about as long as writing the cache.
constexpr size_t most_unsaved = 512 * KiB;

Path sums_file(const Path& month_file) {
  return Path(month_file).replace_extension(".sums");
}

/// It changes if the file is replaced or cut, or if a line before `offset` is added or removed.
std::string fingerprint(const Path& month_file, size_t offset) {
  const os::Fd file = os::open_private_file(month_file, O_RDONLY);
  const size_t size = std::min(offset, KiB);
  return sha256_hex(
      concat(os::status_of(file).st_ino, os::read_at(file, offset - size, size, month_file.native())));
}

}  // namespace

MonthSums::MonthSums(const Ledger& ledger, std::string_view today) : today_(today) {
  try {
    load(ledger);
  } catch (const Error&) {
    // Without the cache, the whole month is read.
  }
}

void MonthSums::update(const Ledger& ledger) {
  const auto count = [&](const LedgerEntry& entry) {
    if (entry.cost) latest_model_ = entry.model;
    Sum& sum = sum_for(entry.day(), entry.payer.job);
    sum.spent += entry.cost.value_or(Money());
    if (!entry.cost && entry.tokens.total() > 0) ++sum.unpriced;
  };
  offset_ = ledger.read(month(), offset_, count, damage_);
  try {
    if (offset_ - saved_offset_ > most_unsaved) save(ledger);
  } catch (const Error&) {
    // Whoever may only read the ledger goes without the cache.
  }
}

Strings MonthSums::take_damage() {
  return {damage_.begin() + static_cast<ptrdiff_t>(std::exchange(damage_taken_, damage_.size())),
          damage_.end()};
}

MonthSums::Sum& MonthSums::sum_for(std::string_view day, const std::string& job) {
  return sums_[{day < today_ ? concat(day.substr(0, 7), "-00") : std::string(day), job}];
}

void MonthSums::load(const Ledger& ledger) {
  const Path file = ledger.file_of(month());
  const Json saved = json::parse_or_null(os::read_or_empty(sums_file(file)));
  const auto offset = static_cast<size_t>(json::count(saved, "offset"));
  if (offset == 0 || json::text(saved, "today") > today_ ||
      json::text(saved, "fingerprint") != fingerprint(file, offset))
    return;
  for (const Json& row : json::items(saved, "sums")) {
    Sum& sum = sum_for(json::text(row, "day"), json::text(row, "job"));
    sum.spent += Money{json::count(row, "nanos")};
    sum.unpriced += json::count(row, "unpriced");
  }
  latest_model_ = json::text(saved, "latestModel");
  damage_ = json::texts(saved, "damage");
  offset_ = saved_offset_ = offset;
}

void MonthSums::save(const Ledger& ledger) {
  saved_offset_ = offset_;
  const Path file = ledger.file_of(month());
  Json rows = Json::array();
  for (const auto& [key, sum] : sums_)
    rows.push_back(
        {{"day", key.first}, {"job", key.second}, {"nanos", sum.spent.nanos}, {"unpriced", sum.unpriced}});
  os::write_private_file(sums_file(file), json::dump({{"today", today_},
                                                      {"offset", offset_},
                                                      {"fingerprint", fingerprint(file, offset_)},
                                                      {"latestModel", latest_model_},
                                                      {"damage", damage_},
                                                      {"sums", rows}}));
}

}  // namespace zero::usage
