#include "tools/notebook.hpp"

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "tools/plain_text.hpp"

namespace zero::tools {
namespace {

constexpr size_t most_output_lines = 20;
constexpr size_t longest_cell_line = 2000;
constexpr size_t blob_start_shown = 100;

/// The format has a text as one string, or as a list of its lines.
std::string multiline_text(const Json& value) {
  std::string text;
  for (const Json& line : value) {
    if (line.is_string()) text += line.get_ref<const std::string&>();
  }
  // Such a line is a blob, such as an image that was pasted into Markdown.
  std::string shown;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = chomp(take_line(rest));
    shown += line.size() > longest_cell_line ? concat(utf8::head(line, blob_start_shown), "[and ",
                                                      line.size() - blob_start_shown, " more bytes]\n")
                                             : concat(line, "\n");
  }
  return shown;
}

std::string cell_output(const Json& output) {
  const Json& data = json::member(output, "data");
  std::string text =
      multiline_text(json::member(output, "text")) + multiline_text(json::member(data, "text/plain"));
  if (output.contains("ename"))
    text += concat(json::text(output, "ename"), ": ", json::text(output, "evalue"), "\n");
  text = PlainText().feed(text);
  std::string shown;
  std::string_view rest = text;
  for (size_t count = 0; !rest.empty() && count < most_output_lines; ++count)
    shown += concat("# > ", take_line(rest));
  if (!rest.empty()) shown += concat("# > [", count_of(std::ranges::count(rest, '\n'), "more line"), "]\n");
  for (const auto& part : data.items()) {
    if (part.key() != "text/plain") shown += concat("# > [", part.key(), " left out]\n");
  }
  return shown;
}

}  // namespace

std::optional<std::string> notebook_as_text(std::string_view content) {
  const Json notebook = json::parse_or_null(content);
  if (!json::member(notebook, "cells").is_array()) return std::nullopt;
  std::string text;
  size_t number = 0;
  for (const Json& cell : notebook["cells"]) {
    text += concat("# %% cell ", ++number, " (", json::text(cell, "cell_type"), ")\n",
                   multiline_text(json::member(cell, "source")));
    for (const Json& output : json::items(cell, "outputs")) text += cell_output(output);
  }
  return text;
}

}  // namespace zero::tools
