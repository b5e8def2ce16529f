#include "mask/settings.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "mask/escapes.hpp"

namespace zero::mask {
namespace {

void read_netrc(std::string_view text, FileSettings& out) {
  const auto take_word = [&] {
    text = trim(text);
    const size_t begin = text.starts_with('"') ? 1 : 0;
    size_t end = begin;
    while (end < text.size() && !ascii::is_one_of(text[end], begin > 0 ? "\"" : " \t\r\n"))
      end += begin > 0 && text[end] == '\\' ? 2 : 1;
    const std::string_view word = text.substr(begin, end - begin);
    text.remove_prefix(std::min(text.size(), end + 1));
    return FileSetting{"", word, begin > 0 ? without_escapes(word) : std::string(word)};
  };
  while (!text.empty()) {
    const std::string keyword = take_word().value;
    // The next word of a comment is a secret only if the comment is an entry that was switched off.
    if (keyword.starts_with('#') && !text.starts_with("machine ") && !text.starts_with("password ") &&
        !is_one_of(keyword, "#machine #password") && text.data()[-1] != '\n') {
      take_line(text);
    }
    if (!is_one_of(keyword, "login password #password account")) continue;
    out.push_back(take_word());
    out.back().name = keyword;
    out.back().is_credential = keyword != "login";
  }
}

/// Lines of fields between colons, of which the last is the secret and the others serve as its name.
void read_table(std::string_view text, size_t fields, FileSettings& out) {
  while (!text.empty()) {
    const std::string_view line = chomp(take_line(text));
    size_t begin = 0;
    size_t seen = 1;
    for (; begin < line.size() && seen < fields; ++begin) {
      if (line[begin] == ':') ++seen;
      if (line[begin] == '\\') ++begin;
    }
    const bool is_comment = line.starts_with('#');
    if (begin >= line.size() || (is_comment && (line.ends_with(":password") || fields == 2))) continue;
    std::string value;
    for (size_t i = begin; i < line.size(); ++i)
      value += line[i] == '\\' && i + 1 < line.size() ? line[++i] : line[i];
    out.push_back({std::string(line.substr(0, begin - 1)), line.substr(begin), value, true, is_comment});
  }
}

FileSetting xml_setting(std::string_view name, std::string_view written) {
  std::string value(written);
  for (const auto& [entity, meaning] :
       {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}}) {
    value = replace_all(value, entity, meaning);
  }
  return {std::string(name), written, value};
}

void read_attributes(std::string_view tag, FileSettings& out) {
  for (size_t equals = 0; (equals = tag.find('=')) != npos;) {
    const std::string_view before = trim(tag.substr(0, equals));
    tag = trim(tag.substr(equals + 1));
    const size_t end = tag.empty() || !ascii::is_one_of(tag[0], "\"'") ? npos : tag.find(tag[0], 1);
    if (end == npos) continue;
    out.push_back(xml_setting(before.substr(before.find_last_of(" \t\r\n") + 1), tag.substr(1, end - 1)));
    tag.remove_prefix(end + 1);
  }
}

/// Elements inside a comment count too.
void read_xml(std::string_view text, FileSettings& out) {
  constexpr std::string_view cdata = "<![CDATA[";
  for (size_t open = 0; (open = text.find('<')) != npos;) {
    text.remove_prefix(open + 1);
    if (text.empty() || !ascii::is_letter(text[0])) continue;
    size_t close = 0;
    for (char quote = 0; close < text.size() && text[close] != '<' && (quote != 0 || text[close] != '>');
         ++close) {
      if (text[close] == quote || (quote == 0 && ascii::is_one_of(text[close], "\"'")))
        quote = quote == 0 ? text[close] : '\0';
    }
    const std::string_view tag = text.substr(0, close);
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n"));
    read_attributes(tag, out);
    if (close == text.size() || text[close] == '<' || tag.ends_with('/')) continue;
    text = trim(text.substr(close + 1));
    if (text.starts_with(cdata)) {
      const std::string_view data = text.substr(cdata.size(), text.find("]]>") - cdata.size());
      out.push_back({std::string(name), data, std::string(data)});
      text.remove_prefix(cdata.size() + data.size());
    } else {
      out.push_back(xml_setting(name, trim(text.substr(0, text.find('<')))));
    }
  }
}

/// In `name: DB_PASSWORD, value: x` and `<add key="Password" value="x"/>`, one setting names the next.
void join_pairs(FileSettings& settings) {
  for (size_t i = 1; i < settings.size(); ++i) {
    FileSetting& first = settings[i - 1];
    if (lowercase(settings[i].name) != "value" || !is_one_of(lowercase(first.name), "name key")) continue;
    settings[i].name = first.value;
    first.name = "name";
  }
}

}  // namespace

FileSettings settings_in(std::string_view text, Format format) {
  FileSettings out;
  switch (format) {
    case Format::none: break;
    case Format::words:
      read_lines(text, Format::lines, out);
      std::erase_if(out, [](const FileSetting& setting) { return !setting.name.empty(); });
      break;
    case Format::lines:
    case Format::toml:
    case Format::properties: read_lines(text, format, out); break;
    case Format::json:
    case Format::source: read_nested(text, format, "", out); break;
    case Format::xml: read_xml(text, out); break;
    case Format::netrc: read_netrc(text, out); break;
    case Format::pgpass: read_table(text, 5, out); break;
    case Format::htpasswd: read_table(text, 2, out); break;
  }
  join_pairs(out);
  return out;
}

std::string without_escapes(std::string_view written) {
  Input input(written, true);
  std::string out;
  for (size_t position = 0; position < written.size();) {
    const auto escape = written[position] == '\\' ? read_escape(input, position) : std::nullopt;
    out += escape ? escape->meaning() : written.substr(position, 1);
    position = escape ? escape->end : position + 1;
  }
  return out;
}

}  // namespace zero::mask
