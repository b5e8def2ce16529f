#include "cron/history.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include <deque>

#include "base/text.hpp"
#include "os/append_log.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace zero::cron {
namespace {

constexpr size_t kept_answers = 100;

std::optional<RunRecord> record_in(std::string_view line) {
  try {
    return read_record(json::parse(line));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void RunHistory::append(const RunRecord& record) const {
  os::AppendLog log(log_);
  log.append(json::dump(record_json(record, directory_.filename())));
  log.sync();
}

std::optional<RunRecord> RunHistory::last() const {
  return record_in(os::AppendLog(log_).last_line());
}

std::vector<RunRecord> RunHistory::newest(size_t count,
                                          const std::function<void(const std::string&)>& warn) const {
  std::deque<std::pair<size_t, std::string>> lines;
  os::LogReader reader(log_);
  for (size_t number = 1; const std::optional<std::string_view> line = reader.next(); ++number) {
    lines.emplace_back(number, *line);
    if (lines.size() > count) lines.pop_front();
  }
  std::vector<RunRecord> records;
  for (const auto& [number, line] : lines) {
    try {
      records.push_back(read_record(json::parse_or_null(line)));
    } catch (const Error& error) {
      warn(concat(log_, ", line ", number, ": ", error.what()));
    }
  }
  return records;
}

bool RunHistory::has_slot(Instant slot) const {
  const std::string field = concat(R"("slot":")", utc(slot), '"');
  os::LogReader reader(log_);
  while (const std::optional<std::string_view> line = reader.next()) {
    if (contains(*line, field)) return true;
  }
  return false;
}

void RunHistory::visit(const std::function<void(const RunRecord&, size_t)>& take) const {
  os::LogReader reader(log_);
  while (const std::optional<std::string_view> line = reader.next()) {
    if (const std::optional<RunRecord> record = record_in(*line)) take(*record, line->size() + 1);
  }
}

void RunHistory::drop_before(os::Time cutoff) const {
  os::LogReader reader(log_);
  size_t first_kept = 0;
  for (size_t start = 0; const std::optional<std::string_view> line = reader.next();
       start = reader.offset()) {
    const std::optional<RunRecord> record = record_in(*line);
    if (record) first_kept = start;
    if (record && record->started >= cutoff) break;
  }
  if (first_kept > 0)
    os::write_private_file(log_, os::read_small_file(log_, 4 * GiB).value().substr(first_kept));
}

Path RunHistory::answer_file(int64_t run) const {
  return directory_ / "answers" / concat(run, ".txt");
}

void RunHistory::keep_answer(int64_t run, std::string_view answer) const {
  os::write_private_file(answer_file(run), answer);
  const std::vector<int64_t> runs = answered_runs();
  for (size_t i = 0; i + kept_answers < runs.size(); ++i) unlink(answer_file(runs[i]).c_str());
}

std::optional<std::string> RunHistory::answer(int64_t run) const {
  return os::read_small_file(answer_file(run), GiB);
}

std::vector<int64_t> RunHistory::answered_runs() const {
  std::vector<int64_t> runs;
  for (const os::DirectoryEntry& entry : os::list_directory(directory_ / "answers")) {
    if (const std::optional<int64_t> run = parse_count(cut(entry.name, '.').first)) runs.push_back(*run);
  }
  std::ranges::sort(runs);
  return runs;
}

}  // namespace zero::cron
