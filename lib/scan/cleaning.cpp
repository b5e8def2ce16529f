#include "scan/cleaning.hpp"

#include <nlohmann/json.hpp>

#include <sys/resource.h>

#include <algorithm>

#include "base/enum_names.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/regex.hpp"
#include "os/process.hpp"
#include "scan/unicode.hpp"
#include "scan/verdict.hpp"
#include "web/html.hpp"
#include "web/markdown.hpp"

namespace zero::scan {
namespace {

constexpr Duration cleaning_time = 5s;
constexpr std::string_view removal_note = "[hidden HTML removed]";
constexpr EnumNames<Form, 3> form_names{{"page", "html", "text"}};

class HiddenParts : public web::HtmlVisitor {
 public:
  /// A label is for screen readers, so one that gives orders was put there for a model.
  bool enter(const web::Element& element) override {
    const std::optional<std::string_view> label = element.attribute("aria-label");
    if (!label || judge({detect(*label)}, Origin::tool_output).verdict < Verdict::warn) return true;
    extents.push_back(element.extent());
    return false;
  }

  void skip(web::Hidden /*kind*/, web::Extent extent) override { extents.push_back(extent); }

  std::vector<web::Extent> extents;
};

/// Most text with angle brackets is not HTML, and is spared the parser.
bool may_hide_html(std::string_view text) {
  if (!contains(text, "<")) return false;
  static const Regex means_of_hiding("(?i)<!--|<template|hidden|style|color|aria-label");
  return means_of_hiding.found_in(text);
}

void forbid_core_dumps() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
}

/// A reader sees the HTML that Markdown quotes as code. This keeps the parser from finding its start tags.
std::string with_code_defused(std::string_view text) {
  std::string out(text);
  for (size_t at = 0; (at = text.find('`', at)) != npos;) {
    const size_t start = std::min(text.find_first_not_of('`', at), text.size());
    const std::string_view fence = text.substr(at, std::min<size_t>(start - at, 3));
    const size_t end = fence.size() == 3 ? text.find(fence, start) : text.find_first_of("`\n", start);
    at = start;
    if (end == npos || text[end] == '\n') continue;
    for (; at < end; ++at) out[at] = text[at] == '<' && text[at + 1] != '/' ? ' ' : text[at];
    at = text.find_first_not_of('`', end);
  }
  return out;
}

std::string without_hidden_html(std::string_view text, Form form) {
  if (!may_hide_html(text)) return std::string(text);
  HiddenParts hidden;
  web::visit_html(form == Form::text ? with_code_defused(text) : std::string(text), hidden);
  std::ranges::sort(hidden.extents, {}, &web::Extent::start);
  std::string out;
  size_t copied = 0;
  for (const web::Extent& extent : hidden.extents) {
    // Prose may well speak of a tag, and that must not swallow all that follows.
    if (form == Form::text && !extent.is_closed) continue;
    if (extent.start > copied) out += text.substr(copied, extent.start - copied);
    if (!out.ends_with(removal_note)) out += removal_note;
    copied = std::max(copied, extent.end);
  }
  return out.append(text.substr(copied));
}

/// All else stays byte for byte, as do the strings that hide nothing. `text` is valid JSON.
std::string with_strings_cleaned(std::string_view text) {
  std::string out;
  for (size_t start = 0; (start = text.find('"')) != npos;) {
    size_t end = start + 1;
    while (text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    const std::string_view literal = text.substr(start, end + 1 - start);
    const auto value = json::parse(literal).get<std::string>();
    const std::string clean = without_hidden_html(without_invisible(value), Form::text);
    out.append(text.substr(0, start)).append(clean == value ? std::string(literal) : json::dump(clean));
    text.remove_prefix(end + 1);
  }
  return out.append(text);
}

}  // namespace

std::optional<Form> parse_form(std::string_view name) {
  return form_names.parse(name);
}

std::string cleaned(std::string_view text, Form form) {
  const std::string visible = without_invisible(text);
  // Entities may spell more invisible characters.
  if (form == Form::page) return without_invisible(web::markdown_of(visible));
  if (form == Form::text && json::parse_or_null(visible).is_structured())
    return with_strings_cleaned(visible);
  return without_hidden_html(visible, form);
}

std::string cleaned_apart(std::string_view text, Form form) {
  std::string visible = without_invisible(text);
  if (form != Form::page && !may_hide_html(visible) && !contains(visible, "\\u")) return visible;
  const os::Command parser{
      .arguments = {os::own_program(), "scan", "--clean", std::string(form_names.of(form))},
      .before_exec = forbid_core_dumps};
  std::string out;
  const std::optional<int> status =
      os::run(parser, {.input = visible,
                       .on_output = [&](std::string_view bytes) { out += bytes; },
                       .on_error = [](std::string_view /*bytes*/) {},
                       .deadline = os::Deadline::after(cleaning_time)});
  if (status == 0) return out;
  throw Error(concat("its HTML could not be parsed", status ? "" : " in " + format_duration(cleaning_time)));
}

}  // namespace zero::scan
