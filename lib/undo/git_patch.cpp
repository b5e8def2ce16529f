#include "undo/git_patch.hpp"

#include <algorithm>
#include "base/compression.hpp"
#include "base/line_diff.hpp"
#include "tools/masked_text.hpp"
#include "workspace/git_objects.hpp"

namespace zero::undo {
namespace {

constexpr size_t context_lines = 3;

std::string git_mode(const FileState& state) {
  return state.kind == FileState::Kind::link ? "120000" : (state.mode & S_IXUSR) != 0 ? "100755" : "100644";
}

std::string c_quoted(const std::string& path) {
  std::string text;
  for (const unsigned char c : path) {
    const bool plain = c >= ' ' && c < 0x7F && c != '"' && c != '\\';
    text += plain ? std::string(1, static_cast<char>(c)) : concat("\\", c >> 6, (c >> 3) & 7, c & 7);
  }
  return text == path && !contains(path, " ") ? text : concat('"', text, '"');
}

/// git's base 85: each line starts with a letter for its count of bytes.
std::string binary_literal(std::string_view content) {
  constexpr std::string_view digits =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
  constexpr size_t per_line = 52;
  const std::string stream = to_zlib(content);
  std::string text = concat("literal ", content.size(), "\n");
  for (size_t at = 0; at < stream.size(); at += per_line) {
    std::string line = stream.substr(at, per_line);
    text += digits[9 + line.size()];
    line.resize((line.size() + 3) / 4 * 4);
    for (size_t i = 0; i < line.size(); i += 4) {
      uint32_t group = 0;
      for (const unsigned char c : std::string_view(line).substr(i, 4)) group = group << 8 | c;
      for (uint32_t place = 85 * 85 * 85 * 85; place > 0; place /= 85) text += digits[group / place % 85];
    }
    text += '\n';
  }
  return text + '\n';
}

class Hunks {
 public:
  Hunks(std::string_view before, std::string_view after, const mask::Masker& masker)
      : lines_(diff_lines(before, after)), before_(before, masker), after_(after, masker) {}

  void add_to(GitPatch& patch) {
    for (size_t first = next_change(0); first < lines_.size(); first = next_change(done_)) {
      size_t last = first;
      for (size_t next;
           (next = next_change(last + 1)) < lines_.size() && next - last <= 2 * context_lines + 1;)
        last = next;
      add_hunk(first - std::min(first, context_lines), std::min(lines_.size(), last + 1 + context_lines),
               patch);
    }
  }

 private:
  size_t next_change(size_t from) const {
    while (from < lines_.size() && lines_[from].sign == ' ') ++from;
    return from;
  }

  void add_hunk(size_t begin, size_t end, GitPatch& patch) {
    const size_t old_start = old_lines_ += begin - done_;
    const size_t new_start = new_lines_ += begin - done_;
    std::string body;
    for (done_ = begin; done_ < end; ++done_) {
      const auto [sign, text] = lines_[done_];
      const std::string visible =
          (sign == '+' ? after_ : before_).show(chomp(text)) + std::string(text.substr(chomp(text).size()));
      patch.masked |= visible != text;
      body += concat(sign, visible, text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
      if (sign != '+') ++old_lines_;
      if (sign != '-') ++new_lines_;
    }
    const auto range = [](size_t start, size_t stop) {
      return concat(stop > start ? start + 1 : start, ",", stop - start);
    };
    patch.text +=
        concat("@@ -", range(old_start, old_lines_), " +", range(new_start, new_lines_), " @@\n", body);
  }

  std::vector<DiffLine> lines_;
  tools::MaskedText before_;
  tools::MaskedText after_;
  size_t done_ = 0;
  size_t old_lines_ = 0;
  size_t new_lines_ = 0;
};

std::string mode_lines(const FileState& before, const FileState& after) {
  if (!before.has_content()) return concat("new file mode ", git_mode(after), "\n");
  if (!after.has_content()) return concat("deleted file mode ", git_mode(before), "\n");
  return git_mode(before) == git_mode(after)
             ? ""
             : concat("old mode ", git_mode(before), "\nnew mode ", git_mode(after), "\n");
}

void add_binary(const Version& before, const Version& after, const mask::Masker& masker, GitPatch& patch) {
  patch.masked = !masker.find(before.content).empty() || !masker.find(after.content).empty();
  const auto id = [](const Version& version) {
    return version.state.has_content() ? workspace::git_object_id(version.content) : std::string(40, '0');
  };
  patch.text += patch.masked ? "Binary files differ\n"
                             : concat("index ", id(before), "..", id(after), "\nGIT binary patch\n",
                                      binary_literal(after.content), binary_literal(before.content));
}

}  // namespace

GitPatch git_patch(const std::string& path, const Version& before, const Version& after,
                   const mask::Masker& masker) {
  if (!before.state.has_content() && !after.state.has_content()) return {};
  if (before.state.has_content() && after.state.has_content() && before.state.kind != after.state.kind) {
    const GitPatch removal = git_patch(path, before, {}, masker);
    const GitPatch creation = git_patch(path, {}, after, masker);
    return {removal.text + creation.text, removal.masked || creation.masked};
  }
  const std::string modes = mode_lines(before.state, after.state);
  if (modes.empty() && before.content == after.content) return {};
  GitPatch patch{concat("diff --git ", c_quoted("a/" + path), " ", c_quoted("b/" + path), "\n", modes)};
  if (before.content == after.content) return patch;
  if (before.content.find('\0') != npos || after.content.find('\0') != npos) {
    add_binary(before, after, masker, patch);
    return patch;
  }
  patch.text += concat("--- ", before.state.has_content() ? c_quoted("a/" + path) : "/dev/null", "\n+++ ",
                       after.state.has_content() ? c_quoted("b/" + path) : "/dev/null", "\n");
  Hunks(before.content, after.content, masker).add_to(patch);
  return patch;
}

std::string git_rename(const std::string& from, const std::string& to) {
  return concat("diff --git ", c_quoted("a/" + from), " ", c_quoted("b/" + to),
                "\nsimilarity index 100%\nrename from ", c_quoted(from), "\nrename to ", c_quoted(to), "\n");
}

}  // namespace zero::undo
