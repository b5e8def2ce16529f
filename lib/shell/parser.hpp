#pragma once

#include <optional>
#include <string_view>

#include "shell/syntax.hpp"

namespace zero::shell {

/// Reads `text` as bash does, in linear time. What is malformed is skipped, and what is left open ends
/// with the text. Gives nothing only if it nests over `max_depth` levels deep.
std::optional<Script> parse(std::string_view text);

/// The state of parse(). The grammar of commands is in parser.cpp, and that of words in words.cpp.
class Parser {
 public:
  static constexpr int max_depth = 64;

  explicit Parser(std::string_view text) : rest_(text) {}
  /// The commands up to `closer`: a keyword, ")", ";;" for an arm of a case, or "" for the end of the text.
  Script script(std::string_view closer);
  bool too_deep() const { return too_deep_; }

 private:
  struct HereDocument {
    std::string delimiter;
    bool expands;
    bool strips_tabs;
    std::shared_ptr<ShellWord> body;
  };

  bool take(std::string_view text);
  bool at_keyword(std::string_view keyword) const;
  bool take_keyword(std::string_view keyword);
  bool take_closer(std::string_view closer);
  bool at_word() const;
  void skip_blanks();
  void skip_lines();
  /// Goes one level down. Past the limit it drops the rest of the text, which ends every loop.
  void descend();
  /// Parses `text`, which was cut out of ours, with `read`.
  template <typename Read>
  auto parse_inner(std::string_view text, Read read) {
    Parser inner(text);
    inner.depth_ = depth_;
    inner.is_inner_ = true;
    inner.descend();
    auto result = read(inner);
    too_deep_ |= inner.too_deep_;
    return result;
  }

  Pipeline pipeline();
  ShellCommand command();
  ShellCommand simple_command();
  ShellCommand function(ShellWord name);
  std::optional<Script> compound();
  Script case_arms();
  bool take_redirection(ShellCommand& command);
  std::shared_ptr<ShellWord> expect_here_document(bool strips_tabs);
  void read_here_document(const HereDocument& document);

  ShellWord word();
  /// Operators mean nothing between here and `closer`, as in [[ ]], an array or the pattern of a case.
  Part words_until(std::string_view closer);
  void add_unquoted(ShellWord& word);
  /// Text in which only `$`, backticks and backslashes are special.
  void add_expanding_text(ShellWord& word, std::string_view closer);
  ShellWord expanding_text(std::string_view text);
  bool add_expansion(ShellWord& word, bool quoted);
  void add_braced_variable(ShellWord& word, bool quoted);
  std::optional<Part> arithmetic(std::string_view opener);
  Script backticks();

  std::string_view rest_;
  int depth_ = 0;
  bool too_deep_ = false;
  bool is_inner_ = false;
  std::vector<HereDocument> awaited_;
};

}  // namespace zero::shell
