#include "session/rendering.hpp"

#include "base/ascii.hpp"
#include "base/enum_names.hpp"
#include "base/utf8.hpp"
#include "session/markdown_html.hpp"
#include "session/message_json.hpp"

#include <nlohmann/json.hpp>

namespace zero::session {
namespace {

constexpr size_t widest_heading = 300;
constexpr size_t longest_unfolded = 600;
constexpr size_t longest_rendered = 128 * KiB;
constexpr EnumNames<Passage::Kind, 7> css_classes{"run",    "user",    "assistant", "call",
                                                  "result", "failure", "note"};

std::string title_of(const Summary& session) {
  return utf8::one_line(session.title.empty() ? session.id : session.title, widest_heading);
}

std::string facts_of(const Summary& session) {
  std::string facts = "session " + session.id;
  for (const auto& [name, value] :
       {std::pair("status", session.status), {"job", session.job}, {"parent", session.parent}}) {
    if (!value.empty()) facts += concat(", ", name, " ", value);
  }
  return utf8::one_line(facts, widest_heading);
}

std::string heading_of(const Passage& passage) {
  return utf8::one_line(
      passage.heading + (passage.images.empty() ? "" : ", with " + count_of(passage.images.size(), "image")),
      widest_heading);
}

std::string body_of(const Passage& passage) {
  return utf8::printable(replace_all(chomp(passage.text), "\r\n", "\n"));
}

/// Indented, so that nothing in it can pass for a heading.
std::string indented_body(const Passage& passage) {
  const std::string body = body_of(passage);
  return body.empty() ? "" : concat("    ", replace_all(body, "\n", "\n    "), "\n");
}

std::string markdown_literal(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(ascii::is_one_of(c, "\\`*_[]<>&#|~!$") ? 1 : 0, '\\').push_back(c);
  return escaped;
}

std::string markdown_passage(const Passage& passage) {
  const std::string body = body_of(passage);
  size_t longest_run = 2;
  size_t run = 0;
  for (const char c : body) longest_run = std::max(longest_run, run = c == '`' ? run + 1 : 0);
  const std::string fence(longest_run + 1, '`');
  return concat("\n### ", passage.sequence, ". ", markdown_literal(heading_of(passage)), "\n",
                body.empty() ? "" : concat("\n", fence, "text\n", body, "\n", fence, "\n"));
}

std::string html_literal(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    ascii::is_one_of(c, "&<>\"'") ? escaped += concat("&#", static_cast<int>(c), ";") : escaped += c;
  return escaped;
}

constexpr std::string_view html_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin-bottom: 0 }
details, .bare { margin: .6rem 0; padding: .3rem .8rem; border-left: 3px solid var(--hue, #8888) }
summary, .bare, body > p { color: #777; font-size: .85rem }
summary { cursor: pointer }
pre { margin: .2rem 0; white-space: pre-wrap; font: .85rem/1.4 ui-monospace, monospace }
img { max-width: 100% }
.user { --hue: #37c; background: #37c1 } .assistant { --hue: #3a6 } .failure { --hue: #d43 } .call { --hue: #c93 }
.user pre, .assistant pre { font: inherit }
.answer { margin: 1rem 0 2rem } .answer pre { padding: .5rem; background: #8882 } h2 { font-size: 1.15rem }
table { border-collapse: collapse } th, td { padding: .2rem .6rem; border: 1px solid #8886 }
.run { border: 0; background: #8882 }
</style>
)";

std::string html_start(const Summary& session) {
  const std::string title = html_literal(title_of(session));
  return concat(html_head, "<title>", title, "</title>\n<h1>", title, "</h1>\n<p>",
                html_literal(facts_of(session)), "</p>\n");
}

std::string html_answer(std::string_view text) {
  const std::string shown = utf8::printable(replace_all(text, "\r\n", "\n"));
  // The parser takes quadratic time on some texts, and JSON is no Markdown.
  const bool is_plain = shown.size() > longest_rendered || !json::parse_or_null(shown).is_null();
  return concat("<article class=\"answer\">\n",
                is_plain ? "<pre>\n" + html_literal(shown) + "</pre>\n" : inert_html(shown),
                "</article>\n<h2>Transcript</h2>\n");
}

std::string html_passage(const Passage& passage) {
  const std::string attributes =
      concat(" id=\"s", passage.sequence, "\" class=\"", css_classes.of(passage.kind));
  const std::string heading = concat(passage.sequence, " · ", html_literal(heading_of(passage)));
  if (passage.text.empty() && passage.images.empty())
    return concat("<div", attributes, " bare\">", heading, "</div>\n");
  const bool is_said = passage.kind == Passage::Kind::user || passage.kind == Passage::Kind::assistant;
  // A browser drops the first line end in a pre.
  std::string html =
      concat("<details", attributes, is_said || passage.text.size() <= longest_unfolded ? "\" open>" : "\">",
             "<summary>", heading, "</summary><pre>\n", html_literal(body_of(passage)), "</pre>");
  for (const Image& image : passage.images) {
    html += concat("<img alt=\"an image\" src=\"data:", html_literal(image.media_type), ";base64,",
                   html_literal(image.base64), "\">");
  }
  return html + "</details>\n";
}

}  // namespace

const Rendering as_text{
    [](const Summary& session) { return concat(title_of(session), "\n", facts_of(session), "\n"); },
    [](const Passage& passage) {
      return concat("\n[", passage.sequence, "] ", heading_of(passage), "\n", indented_body(passage));
    }};

const Rendering as_markdown{[](const Summary& session) {
                              return concat("# ", markdown_literal(title_of(session)), "\n\n",
                                            markdown_literal(facts_of(session)), "\n");
                            },
                            markdown_passage};

const Rendering as_html{html_start, html_passage, "</html>\n", html_answer};

std::string last_answer(const Path& directory) {
  std::string answer;
  read_live_records(directory, [&](const Record& record) {
    if (record.type != "message" || is_aside(record.payload)) return;
    const bool answers =
        json::text(record.payload, "role") == "assistant" && !record.payload.contains("toolCalls");
    answer = answers ? json::text(record.payload, "content") : "";
  });
  return answer;
}

}  // namespace zero::session
