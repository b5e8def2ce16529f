#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "mask/secret_files.hpp"
#include "tools/changes.hpp"

namespace zero::tools {
namespace {

/// The body of a here-document that `cat` or `tee` reads, which is data and not code.
struct HereDocument {
  std::string delimiter;
  bool expands;
  bool strips_tabs;
};

/// Follows the quotes in a line of a script. Returns where a `<<` stands outside them, or npos.
size_t here_document_operator(std::string_view line, char& quote) {
  size_t found = npos;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (ascii::is_one_of(c, "\"'`")) {
      quote = c;
    } else if (c == '#' && (at == 0 || ascii::is_one_of(line[at - 1], " \t;&|("))) {
      break;
    } else if (line.substr(at).starts_with("<<<")) {
      at += 2;
    } else if (line.substr(at).starts_with("<<") && found == npos) {
      found = at;
    }
  }
  return found;
}

std::optional<HereDocument> here_document_at(std::string_view script, size_t position) {
  std::string_view rest = script;
  const auto is_past = [&] { return rest.empty() || script.size() - rest.size() > position; };
  for (char quote = 0; !is_past();) {
    const std::string_view line = chomp(take_line(rest));
    const size_t at = here_document_operator(line, quote);
    if (at == npos || is_past()) continue;
    const bool strips_tabs = line.substr(at + 2).starts_with('-');
    std::string_view word = trim(line.substr(at + (strips_tabs ? 3 : 2)));
    word = word.substr(0, word.find_first_of(" \t;&|<>)"));
    const std::string delimiter = join(split(word, "\"'\\"), "");
    while (!is_past() && trim(take_line(rest)) != delimiter) {
    }
    if (script.size() - rest.size() <= position) continue;
    const Strings words = split(line, " \t;&|<>(");
    const auto runs = [&](std::string_view program) {
      return std::ranges::find(words, program) != words.end();
    };
    if (!runs("tee") && (!runs("cat") || contains(line, "|"))) break;
    return HereDocument{delimiter, delimiter == word, strips_tabs};
  }
  return std::nullopt;
}

/// Whether `value` at `position` is taken as it is: by the shell in any quotes, and by printf and sed.
bool is_safe_in(std::string_view script, size_t position, std::string_view value) {
  if (const std::optional<HereDocument> document = here_document_at(script, position)) {
    const Strings lines = split(value, "\n");
    return (!document->expands || value.find_first_of("$`\\") == npos) &&
           (!document->strips_tabs || !contains(value, "\n\t")) &&
           !contains(value, std::string_view("\0", 1)) &&
           std::ranges::none_of(lines,
                                [&](std::string_view line) { return trim(line) == document->delimiter; });
  }
  const bool substitutes = contains(script, "sed") || contains(script, "perl");
  return std::ranges::all_of(value, [&](char c) {
    if (c == '%' && contains(script, "printf")) return false;
    if (c == '@' && contains(script, "perl")) return false;
    if (ascii::is_one_of(c, "/:@,%")) return !substitutes || !contains(script, concat('s', c));
    return ascii::is_alnum(c) || ascii::is_one_of(c, "_-.+=");
  });
}

bool holds_secret(Context& context, const Path& path, std::string_view mask) {
  try {
    const workspace::OpenFile file =
        context.workspace.open(context.workspace.locate(path.native(), workspace::Access::read));
    const std::string content = os::read_all(file.fd.get(), max_changed_file_size, path.native());
    return file.is_stand_in || !context.masker.find(content).empty() ||
           (mask == mask::stand_in_value && !mask::secrets_in_file(path.native(), content, false).empty());
  } catch (const Refusal& refusal) {
    return refusal.obstacle().cause == Obstacle::Cause::secret;
  } catch (const Error&) {
    return false;
  }
}

/// What a command writes can't be known beforehand, so a mask that is traced to no secret is still refused in
/// a script that may write and that names a file with a secret in it.
void refuse_untraced_mask(Context& context, std::string_view script, const Path& directory,
                          std::string_view mask) {
  const Strings words = split(script, " \t\n<>|&;()'\"=");
  if (is_one_of(words.front(), "grep rg") && script.find_first_of(">;&\n") == npos &&
      !contains(script, "tee") && !contains(script, "xargs")) {
    return;
  }
  for (const std::string& word : words) {
    const Path path = directory / word;
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) continue;
    if (holds_secret(context, path, mask)) throw lost_secret_refusal(mask, word);
  }
}

}  // namespace

std::string unmasked_script(Context& context, std::string_view script, const Path& directory) {
  using Meaning = mask::CopiedMask::Meaning;
  if (!mask::has_masks(script)) return std::string(script);
  const mask::Span whole{0, script.size()};
  const std::vector<mask::CopiedMask> masks = mask::copied_masks(script, whole, context.masker.sightings());
  std::set<std::string_view> untraced;
  for (const mask::CopiedMask& copy : masks) {
    if (copy.meaning == Meaning::text) untraced.insert(copy.value);
    if (copy.meaning != Meaning::copied || is_safe_in(script, copy.span.begin, copy.value)) continue;
    throw Refusal(
        concat("the command was not run: the secret behind ", mask::placeholder,
               " has characters that are not safe in it; use edit_file or write_file, or cat with a "
               "here-document whose delimiter is quoted"));
  }
  for (const std::string_view mask : untraced) refuse_untraced_mask(context, script, directory, mask);
  return with_values(script, whole, masks, context.masker);
}

}  // namespace zero::tools
