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

/// Of the string or number that `text` starts with, however wrong it is.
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

SeriesParser::SeriesParser() : tree_(std::make_unique<Json>()) {}
SeriesParser::~SeriesParser() = default;

const Json& SeriesParser::parse(std::string_view text) {
  cut_out_scalars(text, Blanks::alike, shape_);
  if (shape_ != shape_of_tree_) build_tree(text);
  if (tree_->is_null() || !fill_slots()) {
    *tree_ = nullptr;
    shape_of_tree_.clear();
  }
  return *tree_;
}

/// Keys stay, and so does a string that doesn't end.
void SeriesParser::cut_out_scalars(std::string_view text, Blanks blanks, std::string& shape) {
  scalars_.clear();
  shape.clear();
  size_t copied = 0;
  for (size_t at = 0, size = 0; at < text.size(); at += size) {
    size = 1;
    if (!starts_scalar(text[at])) continue;
    size = scalar_size(text.substr(at));
    if (at + size > text.size() || starts_with_colon(text.substr(at + size))) continue;
    shape.append(text, copied, at - copied) += ' ';
    blanks == Blanks::numbered ? shape += std::to_string(scalars_.size()) : shape += '0';
    shape += ' ';
    scalars_.push_back(text.substr(at, size));
    copied = at + size;
  }
  shape.append(text, copied);
}

void SeriesParser::build_tree(std::string_view text) {
  std::string numbered;
  cut_out_scalars(text, Blanks::numbered, numbered);
  *tree_ = parse_or_null(numbered);
  shape_of_tree_ = shape_;
  slots_.assign(scalars_.size(), nullptr);
  find_slots(*tree_);
}

void SeriesParser::find_slots(Json& value) {
  if (value.is_number()) slots_.at(value.get<size_t>()) = &value;
  if (!value.is_structured()) return;
  for (Json& inner : value) find_slots(inner);
}

bool SeriesParser::fill_slots() {
  Json ousted;
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (!fill(slots_[i] ? *slots_[i] : ousted, scalars_[i])) return false;
  }
  return true;
}

}  // namespace zero::json
