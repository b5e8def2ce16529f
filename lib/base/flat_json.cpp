#include "base/flat_json.hpp"

#include <charconv>
#include "base/json_string.hpp"
#include "base/text.hpp"

namespace zero::json {

FlatReader::FlatReader(std::string_view line) : rest_(line), has_escapes_(line.find('\\') != npos) {}

bool FlatReader::next() {
  if (separator_ == ',' && take('}')) {
    whole_ = trim(rest_).empty();
    return false;
  }
  return take(std::exchange(separator_, ',')) && take('"') && take_string(key_) && take(':') && take_value();
}

inline bool FlatReader::take(char expected) {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  if (!rest_.starts_with(expected)) return false;
  rest_.remove_prefix(1);
  return true;
}

/// From just after the opening quote.
inline bool FlatReader::take_string(std::string_view& raw) {
  const size_t end = has_escapes_ ? find_closing_quote(rest_) : rest_.find('"');
  if (end == npos) return false;
  raw = {rest_.data(), end};
  rest_.remove_prefix(end + 1);
  return true;
}

inline bool FlatReader::take_value() {
  text_ = {};
  number_ = 0;
  if (take('"')) {
    if (!take_string(text_)) return false;
    if (!has_escapes_ || text_.find('\\') == npos) return true;
    if (!unescape(text_, unescaped_)) return false;
    text_ = unescaped_;
    return true;
  }
  const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number_);
  size_t size = error == std::errc() ? end - rest_.begin() : 0;
  for (const std::string_view word : {"true", "false"}) {
    if (size > 0 || !rest_.starts_with(word)) continue;
    size = word.size();
    number_ = word == "true" ? 1 : 0;
  }
  rest_.remove_prefix(size);
  return size > 0;
}

FlatWriter& FlatWriter::text(std::string_view key, std::string_view value) {
  if (!value.empty()) append_quoted(start(key), value);
  return *this;
}

FlatWriter& FlatWriter::number(std::string_view key, int64_t value) {
  start(key) += std::to_string(value);
  return *this;
}

FlatWriter& FlatWriter::flag(std::string_view key, bool value) {
  if (value) start(key) += "true";
  return *this;
}

std::string FlatWriter::finish() {
  return std::move(out_ += '}');
}

std::string& FlatWriter::start(std::string_view key) {
  if (out_.size() > 1) out_ += ',';
  return (out_ += '"').append(key).append("\":");
}

}  // namespace zero::json
