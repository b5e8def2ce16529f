#include "scan/cleaning.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "base/enum_names.hpp"
#include "base/error.hpp"
#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "os/process.hpp"
#include "scan/unicode.hpp"
#include "scan/verdict.hpp"
#include "web/html.hpp"
#include "web/markdown.hpp"

namespace zero::scan {
namespace {

constexpr Duration cleaning_time = 5s;
constexpr std::string_view removal_note = "[hidden HTML removed]";
constexpr EnumNames<TextFormat, 3> form_names{{"page", "html", "text"}};

class HiddenParts : public web::HtmlVisitor {
 public:
  /// A label is for screen readers, so one that gives orders was put there for a model.
  bool enter(const web::Element& element) override {
    const std::optional<std::string_view> label = element.attribute("aria-label");
    if (!label || judge({detect(*label)}, TextOrigin::tool_output).verdict < Verdict::warn) return true;
    extents.push_back(element.extent());
    return false;
  }

  void skip(web::HiddenKind /*kind*/, web::Extent extent) override { extents.push_back(extent); }

  std::vector<web::Extent> extents;
};

/// HTML that has no means of hiding anything is spared the parser.
bool may_hide_html(std::string_view text) {
  if (!contains(text, "<")) return false;
  static const Regex means_of_hiding("(?i)<!--|<template|hidden|style|color|aria-label");
  return means_of_hiding.found_in(text);
}

void forbid_core_dumps() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
}

std::string without_hidden_html(std::string_view text) {
  if (!may_hide_html(text)) return std::string(text);
  HiddenParts hidden;
  web::visit_html(text, hidden);
  std::ranges::sort(hidden.extents, {}, &web::Extent::start);
  std::string out;
  size_t copied = 0;
  for (const web::Extent& extent : hidden.extents) {
    if (extent.start > copied) out += text.substr(copied, extent.start - copied);
    if (!out.ends_with(removal_note)) out += removal_note;
    copied = std::max(copied, extent.end);
  }
  return out.append(text.substr(copied));
}

}  // namespace

std::optional<TextFormat> parse_form(std::string_view name) {
  return form_names.parse(name);
}

std::string cleaned(std::string_view text, TextFormat form) {
  if (form == TextFormat::text) return with_invisible_shown(text);
  const std::string visible = without_invisible(utf8::escaped(text));
  // Entities may spell more invisible characters.
  return form == TextFormat::page ? without_invisible(web::markdown_of(visible))
                                  : without_hidden_html(visible);
}

std::string cleaned_in_child(std::string_view text, TextFormat form) {
  std::string visible = without_invisible(utf8::escaped(text));
  if (form == TextFormat::html && !may_hide_html(visible)) return visible;
  const os::Program parser{
      .arguments = {os::own_program(), "scan", "--clean", std::string(form_names.of(form))},
      .before_exec = forbid_core_dumps};
  os::Captured result = os::capture(parser, visible, cleaning_time, SIZE_MAX);
  if (result.status == 0) return std::move(result.out);
  throw Error(
      concat("its HTML could not be parsed", result.status ? "" : " in " + format_duration(cleaning_time)));
}

}  // namespace zero::scan
