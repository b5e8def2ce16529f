#include "base/json_series.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include "base/ascii.hpp"
#include "base/json_string.hpp"
#include "base/text.hpp"

namespace zero::json {
namespace {

bool starts_scalar(char c) {
  return c == '"' || c == '-' || ascii::is_digit(c);
}

/// The size of the string or number that `text` starts with, even if it is malformed.
size_t scalar_size(std::string_view text) {
  if (text[0] == '"') return std::min(find_closing_quote(text.substr(1)), text.size() - 1) + 2;
  return std::ranges::find_if_not(text,
                                  [](char c) { return ascii::is_digit(c) || ascii::is_one_of(c, "+-.eE"); }) -
         text.begin();
}

bool starts_with_colon(std::string_view text) {
  const auto next = std::ranges::find_if(text, [](char c) { return c > ' '; });
  return next != text.end() && *next == ':';
}

bool fill(Json& slot, std::string_view scalar) {
  if (scalar[0] == '"') {
    if (!slot.is_string()) slot = "";
    return unescape(scalar.substr(1, scalar.size() - 2), slot.get_ref<std::string&>());
  }
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(scalar.begin(), scalar.end(), number);
  const bool is_count =
      error == std::errc() && end == scalar.end() && (scalar[0] != '0' || scalar.size() == 1);
  slot = is_count ? Json(number) : parse_or_null(scalar);
  return !slot.is_null();
}

}  // namespace

ShapeCachingParser::ShapeCachingParser() : tree_(std::make_unique<Json>()) {}
ShapeCachingParser::~ShapeCachingParser() = default;

const Json& ShapeCachingParser::parse(std::string_view text) {
  if (fill_slots(text)) return *tree_;
  learn_shape(text);
  if (!fill_slots(text)) *tree_ = nullptr;
  return *tree_;
}

/// The library parses the text with each string or number replaced by its index. Keys stay as they are, and
/// so does a string that doesn't end.
void ShapeCachingParser::learn_shape(std::string_view text) {
  slots_.clear();
  std::string numbered;
  size_t copied = 0;
  for (size_t at = 0, size = 0; at < text.size(); at += size) {
    size = 1;
    if (!starts_scalar(text[at])) continue;
    size = scalar_size(text.substr(at));
    if (at + size > text.size() || starts_with_colon(text.substr(at + size))) continue;
    slots_.push_back({std::string(text.substr(copied, at - copied))});
    numbered += concat(slots_.back().lead, " ", slots_.size() - 1, " ");
    copied = at + size;
  }
  tail_ = text.substr(copied);
  *tree_ = parse_or_null(numbered += tail_);
  find_slots(*tree_);
}

void ShapeCachingParser::find_slots(Json& value) {
  if (value.is_number()) slots_.at(value.get<size_t>()).value = &value;
  if (!value.is_structured()) return;
  for (Json& inner : value) find_slots(inner);
}

/// False if the text has another shape, or a scalar that is wrong.
bool ShapeCachingParser::fill_slots(std::string_view text) {
  if (tree_->is_null()) return false;
  Json ousted;
  for (const Slot& slot : slots_) {
    if (!text.starts_with(slot.lead)) return false;
    text.remove_prefix(slot.lead.size());
    if (text.empty() || !starts_scalar(text[0])) return false;
    const size_t size = scalar_size(text);
    if (size > text.size() || !fill(slot.value ? *slot.value : ousted, {text.data(), size})) return false;
    text.remove_prefix(size);
  }
  return text == tail_;
}

}  // namespace zero::json
