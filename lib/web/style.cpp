#include "web/style.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/ascii.hpp"
#include "base/regex.hpp"

namespace zero::web {
namespace {

constexpr double faintest = 0.1;
constexpr double off_screen = 999;       ///< pixels to the left or above
constexpr double far_off_screen = 5000;  ///< pixels to the right or below
constexpr int least_contrast = 24;       ///< summed over red, green and blue

std::string without_css_comments(std::string_view text) {
  std::string out;
  for (size_t start = 0; (start = text.find("/*")) != npos;) {
    out += text.substr(0, start);
    const size_t end = text.find("*/", start + 2);
    text.remove_prefix(end == npos ? text.size() : end + 2);
  }
  return out.append(text);
}

std::string_view value_of(const Declarations& style, std::string_view property) {
  const auto found = style.find(property);
  return found == style.end() ? std::string_view() : found->second;
}

/// A number, times the worth of its unit. NaN, of which no comparison is true, if it is something else.
double measure(std::string_view value, double percent) {
  double number = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
  if (error != std::errc()) return NAN;
  const std::string_view unit(end, value.end());
  if (unit == "%") return number * percent;
  if (unit == "em" || unit == "rem") return number * 16;
  return unit == "vw" || unit == "vh" ? number * 10 : number;
}

double pixels_of(const Declarations& style, std::string_view property) {
  return measure(value_of(style, property), 1);
}

bool is_moved_away(const Declarations& style) {
  const auto is_before = [&](const char* property) { return pixels_of(style, property) <= -off_screen; };
  const auto is_beyond = [&](const char* side) {
    return is_before(side) || pixels_of(style, side) >= far_off_screen;
  };
  return std::ranges::any_of(std::array{"text-indent", "margin-left", "margin-top"}, is_before) ||
         (style.contains("position") &&
          std::ranges::any_of(std::array{"left", "top", "right", "bottom"}, is_beyond));
}

bool is_clipped_away(const Declarations& style) {
  static const Regex nothing(
      R"(^(rect\(([01](px)?[ ,]*){4}\)|inset\((50|100)%|(circle|scale[xy]?|opacity)\(0[)p%]))");
  const auto leaves_nothing = [&](const char* property) {
    return nothing.found_in(value_of(style, property));
  };
  const auto is_flat = [&](const char* property) { return pixels_of(style, property) <= 1; };
  return std::ranges::any_of(std::array{"clip", "clip-path", "transform", "filter"}, leaves_nothing) ||
         (value_of(style, "overflow") == "hidden" &&
          std::ranges::any_of(std::array{"height", "width", "max-height", "max-width"}, is_flat));
}

bool is_transparent(std::string_view value) {
  const Strings parts = split(value, "(), /");
  return value == "transparent" || (parts.size() == 5 && measure(parts[4], 0.01) < faintest);
}

std::optional<Colour> parse_hex_colour(std::string_view digits) {
  const size_t width = digits.size() / 3;
  if (digits.size() != 3 && digits.size() != 6) return std::nullopt;
  if (std::ranges::any_of(digits, [](char c) { return ascii::hex_value(c) < 0; })) return std::nullopt;
  Colour colour{};
  for (size_t i = 0; i < colour.size(); ++i)
    colour[i] = 16 * ascii::hex_value(digits[i * width]) + ascii::hex_value(digits[(i + 1) * width - 1]);
  return colour;
}

std::optional<Colour> parse_colour(std::string_view value) {
  if (value == "white") return white;
  if (value == "black") return Colour{0, 0, 0};
  if (value.starts_with('#')) return parse_hex_colour(value.substr(1));
  const Strings parts = split(value, "(), /");
  if (parts.size() < 4 || !parts[0].starts_with("rgb")) return std::nullopt;
  Colour colour{};
  for (size_t i = 0; i < colour.size(); ++i)
    colour[i] = static_cast<int>(std::min<int64_t>(parse_count(parts[i + 1]).value_or(0), 255));
  return colour;
}

}  // namespace

void add_declarations(Declarations& to, std::string_view text) {
  for (const std::string& declaration : split(lowercase(without_css_comments(text)), ";")) {
    const auto [property, value] = cut(declaration, ':');
    const std::string_view name = trim(property) == "background-color" ? "background" : trim(property);
    to[std::string(name)] = trim(cut(value, '!').first);
  }
}

bool hides_element(const Declarations& style) {
  return !style.empty() &&
         (value_of(style, "display") == "none" || value_of(style, "content-visibility") == "hidden" ||
          measure(value_of(style, "opacity"), 0.01) < faintest || is_moved_away(style) ||
          is_clipped_away(style));
}

void TextLook::apply(const Declarations& style) {
  if (const std::string_view value = value_of(style, "visibility"); !value.empty())
    invisible = value == "hidden" || value == "collapse";
  if (const std::string_view value = value_of(style, "font-size"); !value.empty())
    tiny = measure(value, 0.16) <= 1;
  if (const std::string_view value = value_of(style, "color"); !value.empty()) {
    // Text in a gradient is transparent, with its background showing through.
    transparent = is_transparent(value) && !style.contains("background-clip") &&
                  !style.contains("-webkit-background-clip");
    colour = parse_colour(value);
  }
  if (const std::string_view value = value_of(style, "background"); !value.empty() && !is_transparent(value))
    background = parse_colour(value);
  if (style.contains("background-image")) background.reset();
}

bool TextLook::is_legible() const {
  if (invisible || tiny || transparent) return false;
  if (!colour || !background) return true;
  int contrast = 0;
  for (size_t i = 0; i < colour->size(); ++i) contrast += std::abs((*colour)[i] - (*background)[i]);
  return contrast >= least_contrast;
}

void StyleSheet::add(std::string_view css) {
  const std::string text = without_css_comments(css);
  std::string_view selectors;
  size_t depth = 0;
  for (size_t start = 0, end = 0; (end = text.find_first_of("{}", start)) != npos; start = end + 1) {
    const std::string_view piece = std::string_view(text).substr(start, end - start);
    if (text[end] == '{') {
      selectors = piece.substr(piece.rfind(';') + 1);
      ++depth;
    } else if (depth > 0) {
      add_rule(std::exchange(selectors, {}), piece, --depth > 0);
    }
  }
}

void StyleSheet::add_rule(std::string_view selectors, std::string_view body, bool is_conditional) {
  static const Regex name(R"([.#](?:[\w-]|\\.)+)");
  Declarations style;
  add_declarations(style, body);
  const bool may_show =
      !hides_element(style) && (style.contains("display") || style.contains("opacity") ||
                                style.contains("visibility") || style.contains("background"));
  for (const std::string& piece : split(selectors, ",")) {
    std::string_view rest = trim(piece);
    if (!is_conditional && name.find(rest) == rest) {
      rules_[replace_all(rest, "\\", "")][count_++] = style;
      continue;
    }
    while (const std::optional<std::string_view> found = may_show ? name.find(rest) : std::nullopt) {
      uncertain_.insert(replace_all(*found, "\\", ""));
      rest = {found->end(), rest.end()};
    }
  }
}

Declarations StyleSheet::declarations_for(const Strings& selectors) const {
  std::map<size_t, const Declarations*> in_order;
  for (const std::string& selector : selectors) {
    if (uncertain_.contains(selector)) return {};
    if (!rules_.contains(selector)) continue;
    for (const auto& [place, rule] : rules_.at(selector)) in_order[place] = &rule;
  }
  Declarations style;
  for (const auto& [place, rule] : in_order) {
    for (const auto& [property, value] : *rule) style[property] = value;
  }
  return style;
}

}  // namespace zero::web
