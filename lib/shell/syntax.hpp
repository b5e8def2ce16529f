#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace zero::shell {

struct ShellCommand;
using Pipeline = std::vector<ShellCommand>;
/// Pipelines in the order of the text. Conditions are not kept: any of them may run.
using Script = std::vector<Pipeline>;

struct Part {
  enum class Kind {
    literal,
    variable,  ///< `text` is its name
    output,    ///< $(script)
    pipe,      ///< <(script) or >(script)
    opaque,    ///< arithmetic, an array or an edited variable; `script` holds what it runs on the way
  };
  Kind kind;
  bool quoted = false;
  std::string text;
  Script script;
};

using ShellWord = std::vector<Part>;

struct Redirection {
  enum class Kind { read, write, text };
  Kind kind;
  /// The file, or the text of a here-document, which the parser fills in once it reaches the next line.
  std::shared_ptr<ShellWord> target;
  bool may_name_descriptor = false;  ///< as in 2>&1
};

struct ShellCommand {
  enum class Kind {
    simple,
    group,  ///< braces, if, case and the loops
    subshell,
    function,  ///< a definition; the one word is its name
  };
  Kind kind = Kind::simple;
  std::vector<ShellWord> words;
  std::vector<Redirection> redirections;
  std::shared_ptr<const Script> body;
  /// Its place in the text that was parsed. Empty inside backticks and here-documents.
  std::string_view source;
};

}  // namespace zero::shell
