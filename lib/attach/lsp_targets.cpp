#include "attach/lsp_targets.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/json.hpp"
#include "base/utf8.hpp"
#include "tools/text_edit.hpp"

namespace zero::attach {
namespace {

constexpr size_t most_mentions_tried = 4;

bool is_name_byte(char byte) {
  return ascii::is_alnum(byte) || byte == '_' || (byte & 0x80) != 0;
}

size_t find_name(std::string_view text, std::string_view name) {
  for (size_t at = 0; (at = text.find(name, at)) != npos; ++at) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_byte(text[at - 1])) && (end == text.size() || !is_name_byte(text[end])))
      return at;
  }
  return npos;
}

int64_t utf16_length(std::string_view text) {
  int64_t units = 0;
  while (!text.empty()) units += utf8::take_character(text).size() == 4 ? 2 : 1;
  return units;
}

Target target_at(const Path& file, size_t index, std::string_view line, size_t at) {
  while (at > 0 && is_name_byte(line[at - 1])) --at;
  const std::string_view rest = line.substr(at);
  return {{file, static_cast<int64_t>(index), utf16_length(line.substr(0, at))},
          {rest.begin(), std::ranges::find_if_not(rest, is_name_byte)}};
}

/// Whether what follows `start` on its line seems to be in a comment, a string or the name of a header.
bool leads_into_prose(std::string_view start) {
  return is_one_of(cut(concat(trim(start), " "), ' ').first, "/* /** * # --") || contains(start, "//") ||
         contains(start, " # ") || contains(start, "#include") || std::ranges::count(start, '"') % 2 == 1;
}

/// clangd leaves out a declaration in a header that it has not indexed, though a rename must change it too.
void add_declarations(lsp::Findings& references, lsp::Client& client, const lsp::Position& position,
                      os::Deadline deadline) {
  if (!client.finds_declarations()) return;
  for (const lsp::Finding& found : client.locations("textDocument/declaration", position, deadline)) {
    const auto is_it = [&](const lsp::Finding& one) {
      return one.position.file == found.position.file && one.position.line == found.position.line;
    };
    if (std::ranges::none_of(references, is_it)) references.push_back(found);
  }
}

}  // namespace

std::string_view name_in(std::string_view query) {
  query = cut(query, '(').first;
  return query.substr(query.find_last_of(".: ") + 1);
}

std::vector<Target> targets_in(const Path& file, std::string_view content, const Json& arguments) {
  const std::vector<tools::Line> lines = tools::lines_of(utf8::without_bom(content));
  const size_t number = json::count(arguments, "line");
  const std::string_view name = name_in(json::text(arguments, "query"));
  if (number > lines.size()) throw Error(concat("the file has only ", count_of(lines.size(), "line")));
  if (number > 0) {
    const std::string_view line = lines[number - 1].text;
    if (const size_t at = name.empty() ? npos : find_name(line, name); at != npos)
      return {target_at(file, number - 1, line, at)};
    std::string_view rest = line;
    for (int64_t column = json::count(arguments, "character"); column > 1 && !rest.empty(); --column)
      utf8::take_character(rest);
    if (name.empty() && json::count(arguments, "character") > 0)
      return {target_at(file, number - 1, line, line.size() - rest.size())};
  }
  if (name.empty()) throw Error("give query, which is the symbol's name, or else line and character");
  std::vector<Target> targets;
  for (const bool wants_prose : {false, true}) {
    for (size_t index = 0; index < lines.size() && targets.size() < most_mentions_tried; ++index) {
      const std::string_view line = lines[index].text;
      if (const size_t at = find_name(line, name);
          at != npos && leads_into_prose(line.substr(0, at)) == wants_prose)
        targets.push_back(target_at(file, index, line, at));
    }
    if (!targets.empty()) return targets;
  }
  throw Error(
      concat("the file has no '", name, "'; give the path of one that uses it, or try workspace_symbol"));
}

lsp::Findings locations_of(std::span<const Target> targets, const std::string& operation, lsp::Client& client,
                           os::Deadline deadline) {
  lsp::Findings findings;
  try {
    findings = client.locations("textDocument/" + operation, targets.front().position, deadline);
  } catch (const lsp::ServerLost&) {
    throw;
  } catch (const Error&) {
    if (targets.size() == 1) throw;
  }
  if (findings.empty() && targets.size() > 1)
    return locations_of(targets.subspan(1), operation, client, deadline);
  if (operation == "references") add_declarations(findings, client, targets.front().position, deadline);
  return findings;
}

int64_t column_of(const lsp::Position& position, std::string_view line) {
  int64_t column = position.column + 1;
  for (int64_t units = 0; units < position.column && !line.empty();) {
    const int64_t width = utf16_length(utf8::take_character(line));
    units += width;
    column -= width - 1;
  }
  return column;
}

}  // namespace zero::attach
