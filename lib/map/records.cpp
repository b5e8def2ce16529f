#include "map/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/utf8.hpp"

namespace zero::map {
namespace {

Error too_large(size_t line) {
  return bad_line(line, concat("the JSON record that starts here is over ", max_record_size / MiB, " MiB"));
}

/// A string stands for its text, and any other value for itself.
std::string json_record(std::string_view text, size_t line) {
  if (!utf8::is_valid(text))
    throw bad_line(line, "the record that starts here is not UTF-8 text; convert it with iconv");
  const Json value = json::parse_or_null(text);
  if (value.is_null() && trim(text) != "null")
    throw bad_line(line, "the record that starts here is not valid JSON");
  return value.is_string() && !trim(value.get_ref<const std::string&>()).empty()
             ? value.get<std::string>()
             : replace_all(trim(text), "\r\n", "\n");
}

}  // namespace

std::optional<std::string> LineRecords::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (spread_.empty() && *line != "{" && *line != "[") {
      if (!trim(*line).empty()) return are_json_ ? json_record(*line, lines_.number()) : std::string(*line);
    } else if (std::optional<std::string> value = add_to_spread(*line)) {
      return value;
    }
  }
  if (lines_.is_all_fed() && !spread_.empty())
    throw bad_line(spread_start_, "the JSON record that starts here has no end");
  return std::nullopt;
}

/// Only the outermost bracket stands at the start of a line.
std::optional<std::string> LineRecords::add_to_spread(std::string_view line) {
  if (spread_.empty()) spread_start_ = lines_.number();
  spread_.append(spread_.empty() ? "" : "\n").append(line);
  if (spread_.size() > max_record_size) throw too_large(spread_start_);
  if (line != (spread_.front() == '{' ? "}" : "]")) return std::nullopt;
  return json_record(std::exchange(spread_, {}), spread_start_);
}

void ArrayRecords::feed(std::string_view bytes) {
  is_all_fed_ = bytes.empty();
  bytes_.erase(0, std::exchange(taken_, 0)).append(bytes);
}

std::optional<std::string> ArrayRecords::next() {
  if (place_ == Place::at_start) {
    if (!is_all_fed_ && utf8::bom.starts_with(rest())) return std::nullopt;
    if (rest().starts_with(utf8::bom)) pass(utf8::bom.size());
    place_ = Place::before;
  }
  if (place_ == Place::before) {
    if (!skip_space()) return std::nullopt;
    if (!rest().starts_with('['))
      throw bad_line(
          line_,
          "it does not start a JSON array in UTF-8; for a value on each line, pass --input-format jsonl");
    pass(1);
    place_ = Place::at_first;
  }
  if (place_ == Place::at_first && skip_space()) {
    place_ = rest().starts_with(']') ? Place::after : Place::inside;
    if (place_ == Place::after) pass(1);
  }
  if (place_ != Place::after) return take_element();
  if (skip_space())
    throw bad_line(line_, "more follows the JSON array; for a value on each line, pass --input-format jsonl");
  return std::nullopt;
}

std::optional<std::string> ArrayRecords::take_element() {
  skip_space();
  const size_t found = end_.find(rest().substr(searched_));
  searched_ = found == npos ? rest().size() : searched_ + found;
  if (searched_ > max_record_size) throw too_large(line_);
  if (found == npos && is_all_fed_) throw bad_line(line_, "the JSON array has no end");
  if (found == npos) return std::nullopt;
  const char last = rest()[searched_];
  std::string record = json_record(rest().substr(0, searched_ + (last == ',' || last == ']' ? 0 : 1)), line_);
  if (last == ']') place_ = Place::after;
  pass(std::exchange(searched_, 0) + 1);
  return record;
}

void ArrayRecords::pass(size_t size) {
  line_ += std::ranges::count(rest().substr(0, size), '\n');
  taken_ += size;
}

/// Returns whether anything else has come.
bool ArrayRecords::skip_space() {
  pass(std::min(rest().find_first_not_of(" \t\r\n"), rest().size()));
  return !rest().empty();
}

}  // namespace zero::map
