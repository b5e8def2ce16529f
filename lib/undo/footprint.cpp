#include "undo/footprint.hpp"

#include <fnmatch.h>
#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include "shell/arguments.hpp"
#include "shell/launchers.hpp"
#include "shell/parser.hpp"
#include "shell/reading.hpp"
#include "shell/spelling.hpp"
#include "undo/state.hpp"
#include "workspace/git_layout.hpp"

namespace zero::undo {
namespace {

constexpr size_t most_footprint_names = 500;
constexpr size_t most_working_directories = 8;
constexpr int most_inner_scripts = 8;
constexpr std::string_view wildcards = "*?[";
/// Stands in a pattern for what is known only at run time.
constexpr char unknown_text = '\x01';

constexpr std::string_view harmless_builtins = "break continue exit export read set shift sync unset wait";
constexpr std::string_view reading_git_commands =
    "blame describe diff grep log ls-files rev-parse show status";

/// A program that writes its operands, provided that it is given only these options.
struct FileProgram {
  std::string_view name;
  std::string_view flags;
  std::string_view valued;
  bool reaches_beneath;
};

constexpr FileProgram file_programs[]{
    {"chmod", "Rfvwx", "", true},      {"cp", "Rafinpruv", "", true}, {"mkdir", "pv", "-m", false},
    {"mv", "finuv", "", true},         {"rm", "Rdfrv", "", true},     {"rmdir", "pv", "", false},
    {"sed", "Einrsz", "-e", false},    {"tee", "a", "", false},       {"touch", "acm", "-d -r -t", false},
    {"truncate", "c", "-s -r", false},
};

std::string as_pattern(std::string_view text) {
  std::string pattern;
  for (const char c : text) pattern += c == '\\' || wildcards.find(c) != npos ? concat('\\', c) : concat(c);
  return pattern;
}

/// Nothing if the pattern has a wildcard.
std::optional<std::string> literal_of(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == unknown_text || wildcards.find(pattern[i]) != npos) return std::nullopt;
    text += pattern[i] == '\\' && i + 1 < pattern.size() ? pattern[++i] : pattern[i];
  }
  return text;
}

bool has_only_known_options(const FileProgram& program, shell::Words words) {
  return std::ranges::all_of(words, [&](const std::string& word) {
    return !word.starts_with('-') || word == "--" || is_one_of(word, program.valued) ||
           word.find_first_not_of(program.flags, 1) == npos;
  });
}

bool is_known_to_read(const Strings& words) {
  if (words[0] == "git")
    return words.size() > 1 && is_one_of(words[1], reading_git_commands) &&
           std::ranges::none_of(words, [](const std::string& word) { return word.starts_with("--output"); });
  std::string script;
  for (const std::string& word : words) {
    const std::optional<std::string> text = word == "[" ? word : literal_of(word);
    script += text ? shell::quoted(*text) + " " : "$unknown ";
  }
  return shell::only_reads(script);
}

/// Words are kept as patterns. Conditions are not followed, so each directory that a `cd` may have led to
/// counts.
class FootprintReader {
 public:
  explicit FootprintReader(const Path& directory) : directories_{directory} {}

  void read(const shell::Script& script) {
    for (const shell::Pipeline& pipeline : script) {
      for (const shell::ShellCommand& command : pipeline) read(command);
    }
  }

  Footprint footprint{.is_complete = true};

 private:
  std::string pattern_of(const shell::ShellWord& word) {
    std::string pattern;
    for (const shell::Part& part : word) {
      read(part.script);
      const size_t brace = part.quoted ? npos : part.text.find('{');
      if (part.kind != shell::Part::Kind::literal) {
        pattern += unknown_text;
      } else if (brace != npos) {
        pattern += part.text.substr(0, brace) + unknown_text;
      } else {
        pattern += part.quoted ? as_pattern(part.text) : part.text;
      }
    }
    return pattern;
  }

  void read(const shell::ShellCommand& command) {
    std::string input;
    for (const shell::Redirection& redirection : command.redirections) {
      const std::string target = pattern_of(*redirection.target);
      const bool is_descriptor = redirection.may_name_descriptor && (parse_count(target) || target == "-");
      if (redirection.kind == shell::Redirection::Kind::text) input += literal_of(target).value_or("");
      if (target == "/dev/null") continue;
      if (redirection.kind == shell::Redirection::Kind::write && !is_descriptor) add(target, false);
    }
    Strings words;
    for (const shell::ShellWord& word : command.words) {
      std::string pattern = pattern_of(word);
      if (!words.empty() || !(contains(pattern, "=") || pattern == "exec"))
        words.push_back(std::move(pattern));
    }
    if (command.body) read(*command.body);
    if (command.kind == shell::ShellCommand::Kind::simple && !words.empty()) read_call(words, input);
  }

  void read_call(const Strings& words, const std::string& input) {
    const shell::Words rest = shell::after(words, 1);
    if (words[0] == "cd")
      return enter(rest.size() == 1 && rest[0] != "-" ? literal_of(rest[0]) : std::nullopt);
    if (is_one_of(words[0], harmless_builtins) || is_known_to_read(words)) return;
    const auto* program = std::ranges::find(file_programs, words[0], &FileProgram::name);
    if (program != std::end(file_programs) && has_only_known_options(*program, rest))
      return read_operands(*program, shell::GetoptArguments(rest, program->valued));
    const std::optional<std::string> inner =
        shell::is_shell(words[0]) && rest.size() == 2 && rest[0] == "-c" ? literal_of(rest[1]) : std::nullopt;
    if (const auto script =
            inner && ++inner_scripts_ <= most_inner_scripts ? shell::parse(*inner) : std::nullopt)
      return read(*script);
    footprint.is_complete = false;
    for (const std::string& word : rest) mention(literal_of(word).value_or(""));
    mention(input);
  }

  /// The text may be a name, or a program in any language.
  void mention(const std::string& text) {
    Strings names = split(text, " \t\n\"'`()[]{},;=<>|&");
    names.insert(names.begin(), text);
    for (const std::string& name : names) {
      if (name.empty() || name.size() > NAME_MAX || footprint.mentions.size() >= most_footprint_names)
        continue;
      for (const Path& directory : directories_)
        footprint.mentions.insert((directory / name).lexically_normal());
    }
  }

  void read_operands(const FileProgram& program, const shell::GetoptArguments& arguments) {
    shell::Words files = arguments.operands();
    if (files.empty()) return;
    if (program.name == "sed") {
      // Its w command writes a file of its own.
      const std::string script = arguments.has("-e") ? join(arguments.values("-e"), "\n") : files[0];
      footprint.is_complete &= !contains(script, "w ") && script.find(unknown_text) == npos;
      files = arguments.has("-i") ? shell::after(files, arguments.has("-e") ? 0 : 1) : shell::Words();
    }
    if (program.name == "cp" || program.name == "mv") {
      const shell::Words sources = files.first(files.size() - 1);
      for (const std::string& source : sources) add(destination_of(source, files.back()), true);
      files = program.name == "mv" ? sources : shell::Words();
    }
    for (const std::string& file : files) add(file, program.reaches_beneath);
  }

  std::string destination_of(const std::string& source, const std::string& target) const {
    const std::optional<std::string> text = literal_of(target);
    const Strings names = split(source, "/");
    const bool is_directory = target.ends_with('/') ||
                              (text && directories_.size() == 1 && is_directory_at(directories_[0] / *text));
    return is_directory && !names.empty() ? concat(target, "/", names.back()) : target;
  }

  static bool is_directory_at(const Path& path) {
    std::error_code absent;
    return std::filesystem::is_directory(path, absent);
  }

  void enter(const std::optional<std::string>& name) {
    if (!name || 2 * directories_.size() > most_working_directories) {
      footprint.is_complete = false;
      return;
    }
    for (const Path& directory : std::vector(directories_)) {
      Path entered = workspace::followed(directory / *name);
      if (std::ranges::find(directories_, entered) == directories_.end())
        directories_.push_back(std::move(entered));
    }
  }

  void add(const std::string& pattern, bool reaches_beneath) {
    const size_t unknown = pattern.find(unknown_text);
    footprint.is_complete &= unknown == npos && has_room_for_more();
    // A variable that starts a name says nothing about it.
    if (!has_room_for_more() || unknown == 0 || (unknown != npos && pattern[unknown - 1] == '/')) return;
    const std::optional<std::string> text = literal_of(pattern);
    for (const Path& directory : directories_) {
      if (!text) {
        add_pattern(directory, replace_all(pattern, concat(unknown_text), "*"));
        continue;
      }
      // A program may act on a link, or on what it leads to.
      const Path given = directory / *text;
      for (const Path& path :
           {workspace::followed(given), workspace::followed(given.parent_path()) / given.filename()}) {
        const Path normal = (path / "").lexically_normal().parent_path();
        footprint.paths.insert(normal);
        if (reaches_beneath) footprint.patterns.push_back(as_pattern(normal.native()));
      }
    }
  }

  void add_pattern(const Path& directory, const std::string& pattern) {
    const size_t rest = pattern.rfind('/', pattern.find_first_of("*?[\\")) + 1;
    const Path base = workspace::followed(directory / pattern.substr(0, rest));
    const Path whole = Path(as_pattern(base.native())) / pattern.substr(rest);
    footprint.patterns.push_back((whole / "").lexically_normal().parent_path());
  }

  bool has_room_for_more() const {
    return footprint.paths.size() + footprint.patterns.size() < most_footprint_names;
  }

  std::vector<Path> directories_;
  int inner_scripts_ = 0;
};

Json storable_list(const auto& names) {
  Json list = Json::array();
  for (const std::string& name : names) list.push_back(storable(name));
  return list;
}

template <typename Names>
Names names_at(const Json& stored, std::string_view key) {
  Names names;
  for (const Json& name : json::items(stored, key)) {
    if (name.is_string()) names.insert(names.end(), from_storable(name.get<std::string>()));
  }
  return names;
}

}  // namespace

Footprint Footprint::of_script(std::string_view script, const Path& directory) {
  const std::optional<shell::Script> parsed = shell::parse(script);
  if (!parsed) return {};
  FootprintReader reader(workspace::followed(directory));
  reader.read(*parsed);
  return std::move(reader.footprint);
}

Evidence Footprint::evidence_for(const Path& path, bool is_directory, bool is_new) const {
  const std::string beneath = path.native() + '/';
  const auto next = paths.lower_bound(beneath);
  const auto covers = [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0 ||
           (is_directory && pattern.starts_with(as_pattern(beneath)));
  };
  if (paths.contains(path) || (is_directory && next != paths.end() && next->starts_with(beneath)) ||
      std::ranges::any_of(patterns, covers))
    return Evidence::named;
  if (is_complete) return Evidence::none;
  return is_new && mentions.contains(path) ? Evidence::mentioned : Evidence::possible;
}

Json Footprint::to_json() const {
  return {{"complete", is_complete},
          {"paths", storable_list(paths)},
          {"patterns", storable_list(patterns)},
          {"mentions", storable_list(mentions)}};
}

Footprint Footprint::from_json(const Json& stored) {
  return {json::flag(stored, "complete"), names_at<std::set<std::string>>(stored, "paths"),
          names_at<Strings>(stored, "patterns"), names_at<std::set<std::string>>(stored, "mentions")};
}

}  // namespace zero::undo
