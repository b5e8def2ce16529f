#include <algorithm>

#include "base/error.hpp"
#include "tools/patch.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

/// The lines of a patch, and what both formats do with them.
class PatchReader {
 protected:
  explicit PatchReader(std::string_view text) : lines_(lines_of(text)) {
    while (!lines_.empty() && lines_.back().text.empty()) lines_.pop_back();
  }

  bool at_end() const { return next_ >= lines_.size(); }
  std::string_view peek(size_t ahead = 0) const {
    return next_ + ahead < lines_.size() ? lines_[next_ + ahead].text : "";
  }
  std::string_view take() { return lines_.at(next_++).text; }
  /// The rest of the next line, which is taken, if it starts with `prefix`.
  std::optional<std::string> take_after(std::string_view prefix) {
    if (!peek().starts_with(prefix)) return std::nullopt;
    return std::string(trim(take().substr(prefix.size())));
  }
  /// An empty name would read as "no such file", and turn a move into a deletion.
  std::optional<std::string> take_name_after(std::string_view prefix) {
    const std::string_view name = trim(peek().substr(std::min(prefix.size(), peek().size())));
    if (peek().starts_with(prefix) && (name.empty() || name == R"("")")) fail("the file has no name");
    return take_after(prefix);
  }
  [[noreturn]] void fail(std::string_view complaint) const {
    throw Error(concat("line ", next_ + 1, " of the patch: ", complaint));
  }

  bool at_hunk_line() const {
    return !at_end() && (peek().empty() || contains(" +-\\", peek().substr(0, 1)));
  }
  void take_hunk_line(Hunk& hunk) {
    const std::string_view line = take();
    if (!line.starts_with('\\')) {
      // Editors and models strip the blank from an empty context line.
      hunk.lines.push_back(line.empty() ? HunkLine{' ', ""} : HunkLine{line[0], std::string(line.substr(1))});
    } else if (!hunk.lines.empty()) {
      hunk.final_newline = hunk.lines.back().kind == '-' && hunk.final_newline != false;
    }
  }
  /// Whether only empty lines stand between here and the next header.
  bool at_padding() const {
    size_t ahead = 0;
    while (next_ + ahead < lines_.size() && peek(ahead).empty()) ++ahead;
    const std::string_view after = peek(ahead);
    return ahead > 0 && (after.empty() || !contains(" +-", after.substr(0, 1)) || at_file_header(ahead));
  }
  bool at_file_header(size_t ahead = 0) const {
    return peek(ahead).starts_with("--- ") && peek(ahead + 1).starts_with("+++ ") &&
           peek(ahead + 2).starts_with("@@");
  }

  std::vector<FilePatch> files_;

 private:
  std::vector<Line> lines_;
  size_t next_ = 0;
};

/// git writes a name with odd characters as a C string.
std::string unquoted(std::string_view name) {
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"')) return std::string(name);
  std::string out;
  for (size_t i = 1; i + 1 < name.size(); ++i) {
    if (name[i] != '\\') {
      out += name[i];
    } else if (const char next = name[++i]; next >= '0' && next <= '3' && i + 3 < name.size()) {
      out += static_cast<char>((next - '0') << 6 | (name[i + 1] & 7) << 3 | (name[i + 2] & 7));
      i += 2;
    } else {
      out += next == 't' ? '\t' : next == 'n' ? '\n' : next;
    }
  }
  return out;
}

class UnifiedReader : PatchReader {
 public:
  explicit UnifiedReader(std::string_view text) : PatchReader(text) {}

  std::vector<FilePatch> read() && {
    while (!at_end() && peek() != "-- ") {
      if (const auto names = take_after("diff --git ")) {
        read_git_header(*names);
      } else if (at_file_header()) {
        read_names(files_.emplace_back());
      } else if (peek().starts_with("@@")) {
        if (files_.empty()) fail("a hunk needs --- and +++ lines before it");
        files_.back().hunks.push_back(read_hunk());
      } else if (peek().starts_with("Binary files ") || peek() == "GIT binary patch") {
        fail("binary patches are not supported");
      } else if (!files_.empty() && at_hunk_line() && !trim(peek()).empty()) {
        fail("this line is outside any hunk; each line of a hunk starts with a blank, + or -");
      } else {
        take();
      }
    }
    return std::move(files_);
  }

 private:
  void read_git_header(std::string_view names) {
    FilePatch& file = files_.emplace_back();
    // Unless later lines say otherwise, the two names are the same but for a/ and b/.
    const std::string name = unquoted(names.substr(0, names.size() / 2));
    file.from = file.to = name.starts_with("a/") ? name.substr(2) : name;
    while (true) {
      if (const auto from = take_name_after("rename from ")) {
        file.from = unquoted(*from);
      } else if (const auto to = take_name_after("rename to ")) {
        file.to = unquoted(*to);
      } else if (take_after("deleted file mode ")) {
        file.to.clear();
      } else if (peek().starts_with("new file mode ") || peek().starts_with("new mode ")) {
        if (!peek().ends_with(" 100644") && !peek().ends_with(" 100755"))
          fail("only regular files can be patched");
        if (peek().starts_with("new file")) file.from.clear();
        file.executable = take().ends_with("755");
      } else if (peek().starts_with("copy from ")) {
        fail("copies are not supported");
      } else if (!take_after("index ") && !take_after("old mode ") && !take_after("similarity index ")) {
        break;
      }
    }
    const bool renames = !file.from.empty() && !file.to.empty() && file.from != file.to;
    FilePatch ignored;
    if (at_file_header()) read_names(renames ? ignored : file);
  }

  void read_names(FilePatch& file) {
    const auto take_name = [&] {
      const std::string name = unquoted(trim(cut(take().substr(4), '\t').first));
      return name == "/dev/null" ? "" : name;
    };
    file.from = take_name();
    file.to = take_name();
    if (file.from.empty() && file.to.empty()) fail("the file has no name");
    if ((file.from.empty() || file.from.starts_with("a/")) &&
        (file.to.empty() || file.to.starts_with("b/"))) {
      file.from.erase(0, 2);
      file.to.erase(0, 2);
    }
    // "diff -u x.orig x" is no rename.
    if (!file.from.empty() && !file.to.empty()) file.from = file.to;
  }

  Hunk read_hunk() {
    const Strings header = split(take(), " ");
    const auto range = [&](size_t word) {
      return cut(word < header.size() ? std::string_view(header[word]).substr(1) : "", ',');
    };
    int64_t old_left = parse_count(range(1).second).value_or(1);
    int64_t new_left = parse_count(range(2).second).value_or(1);
    Hunk hunk;
    if (const auto start = parse_count(range(1).first))
      hunk.position = old_left == 0 ? *start : std::max<int64_t>(0, *start - 1);

    // Models miscount, so the counts only settle what is ambiguous: whether "--- x", "+++ y" is the removal
    // of "-- x" and the addition of "++ y", and whether an empty line is context.
    while (at_hunk_line()) {
      const bool owed = hunk.position && old_left > 0 && new_left > 0;
      if (at_file_header() && !(owed && old_left == 1 && new_left == 1)) break;
      if ((at_padding() && !owed) || (peek() == "-- " && hunk.position && old_left == 0 && new_left == 0))
        break;
      old_left -= !peek().starts_with('+') && !peek().starts_with('\\');
      new_left -= !peek().starts_with('-') && !peek().starts_with('\\');
      take_hunk_line(hunk);
    }
    return hunk;
  }
};

class EnvelopeReader : PatchReader {
 public:
  explicit EnvelopeReader(std::string_view text) : PatchReader(text) {}

  std::vector<FilePatch> read() && {
    while (!take_after("*** Begin Patch")) take();
    while (!take_after("*** End Patch")) {
      if (at_end()) fail("*** End Patch is missing");
      if (const auto added = take_name_after("*** Add File:")) {
        read_addition(*added);
      } else if (const auto deleted = take_name_after("*** Delete File:")) {
        files_.push_back({.from = *deleted});
      } else if (const auto updated = take_name_after("*** Update File:")) {
        read_update(*updated);
      } else if (!trim(peek()).empty()) {
        fail(
            "expected *** Add File:, *** Update File:, *** Delete File:, or a line that starts with a blank, "
            "+ or -");
      } else {
        take();
      }
    }
    while (!at_end()) {
      if (peek().starts_with("*** ")) fail("more follows *** End Patch; send one patch at a time");
      take();
    }
    return std::move(files_);
  }

 private:
  void read_addition(const std::string& path) {
    Hunk hunk = read_hunk();
    // A new file has no context, so an empty line is one that lost its +.
    for (HunkLine& line : hunk.lines) {
      if (line.kind == ' ' && line.text.empty()) line.kind = '+';
    }
    files_.push_back({.to = path, .hunks = {std::move(hunk)}});
  }

  void read_update(const std::string& path) {
    FilePatch& file = files_.emplace_back(FilePatch{path, take_name_after("*** Move to:").value_or(path)});
    while (peek().starts_with("@@") || at_hunk_line()) {
      if (at_padding()) {
        take();
      } else {
        file.hunks.push_back(read_hunk());
      }
    }
  }

  Hunk read_hunk() {
    Hunk hunk;
    while (const auto anchor = take_after("@@")) {
      const bool is_range = anchor->starts_with('-') && contains(*anchor, "@@");
      if (!anchor->empty() && !is_range) hunk.anchors.push_back(*anchor);
    }
    while (at_hunk_line() && !at_padding()) take_hunk_line(hunk);
    hunk.at_end = take_after("*** End of File").has_value();
    return hunk;
  }
};

}  // namespace

std::vector<FilePatch> parse_patch(std::string_view text) {
  const std::vector<Line> lines = lines_of(text);
  const bool has_envelope =
      std::ranges::any_of(lines, [](const Line& line) { return line.text.starts_with("*** Begin Patch"); });
  std::vector<FilePatch> files = has_envelope ? EnvelopeReader(text).read() : UnifiedReader(text).read();
  if (files.empty()) throw Error("the patch names no file; send a unified diff with ---, +++ and @@ lines");
  return files;
}

}  // namespace zero::tools
