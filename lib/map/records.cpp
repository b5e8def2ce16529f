#include "map/records.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/utf8.hpp"

namespace zero::map {

void Records::feed(std::string_view bytes) {
  is_all_fed_ = bytes.empty();
  std::string text;
  for (const char byte : is_all_fed_ ? "\n" : bytes) {
    const bool ends_crlf = std::exchange(is_after_cr_, byte == '\r') && byte == '\n';
    if (!ends_crlf) text += byte == '\r' ? '\n' : byte;
  }
  lines_.feed(text);
}

std::optional<std::string> Records::next() {
  while (const std::optional<std::string_view> line = next_line()) {
    if (spread_.empty() && *line != "{" && *line != "[") {
      if (!trim(*line).empty()) return std::string(*line);
    } else if (std::optional<std::string> value = add_to_spread(*line)) {
      return value;
    }
  }
  if (is_all_fed_ && !spread_.empty()) reject(spread_start_, "the JSON record that starts here has no end");
  has_ended_ = is_all_fed_;
  return std::nullopt;
}

std::optional<std::string_view> Records::next_line() {
  std::optional<std::string_view> line;
  try {
    line = lines_.next();
  } catch (const Error& error) {
    reject(line_number_ + 1, error.what());
  }
  if (!line) return std::nullopt;
  ++line_number_;
  if (const bool has_nul = line->find('\0') != npos; has_nul || !utf8::is_valid(*line)) {
    reject(line_number_, concat(has_nul ? "it holds NUL bytes, so it" : "it",
                                " is not UTF-8 text; convert it with iconv -f ENCODING -t UTF-8"));
  }
  return utf8::without_bom(*line);
}

/// Only the outermost bracket stands at the start of a line.
std::optional<std::string> Records::add_to_spread(std::string_view line) {
  if (spread_.empty()) spread_start_ = line_number_;
  spread_.append(spread_.empty() ? "" : "\n").append(line);
  if (spread_.size() > max_record_size)
    reject(spread_start_, concat("the JSON record that starts here is over ", max_record_size / MiB, " MiB"));
  if (line != (spread_.front() == '{' ? "}" : "]")) return std::nullopt;
  if (json::parse_or_null(spread_).is_null())
    reject(spread_start_, "the record that starts here is not valid JSON");
  return std::exchange(spread_, {});
}

void Records::reject(size_t line, std::string_view why) {
  throw Error(Exit::usage, concat("stdin, line ", line, ": ", why));
}

}  // namespace zero::map
