#include "workspace/git_policy.hpp"

#include <algorithm>
#include <map>

#include "base/ascii.hpp"
#include "workspace/git_layout.hpp"

namespace zero::workspace {
namespace {

/// A `*` in the middle stands for any subsection, and one at the end for any key.
constexpr std::string_view harmless_settings =
    "user.name user.email user.useconfigonly author.name author.email committer.name committer.email "
    "core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.ignorecase "
    "core.symlinks core.precomposeunicode core.autocrlf core.eol core.safecrlf core.quotepath "
    "core.whitespace core.abbrev core.sparsecheckout core.sparsecheckoutcone core.untrackedcache "
    "core.commentchar core.compression core.longpaths core.preloadindex core.trustctime core.checkstat "
    "extensions.objectformat extensions.worktreeconfig extensions.refstorage extensions.relativeworktrees "
    "remote.*.fetch remote.*.push remote.*.tagopt remote.*.prune remote.*.prunetags remote.*.promisor "
    "remote.*.partialclonefilter remote.*.gh-resolved remote.*.mirror remote.*.followremotehead "
    "submodule.active submodule.recurse submodule.*.active submodule.*.branch submodule.*.ignore "
    "submodule.*.shallow submodule.*.fetchrecursesubmodules branch.autosetupmerge branch.autosetuprebase "
    "branch.sort tag.sort push.default push.autosetupremote push.followtags pull.rebase pull.ff fetch.prune "
    "fetch.prunetags merge.ff merge.conflictstyle merge.renames merge.renamelimit merge.autostash merge.log "
    "merge.stat diff.renames diff.renamelimit diff.algorithm diff.noprefix diff.mnemonicprefix "
    "diff.colormoved diff.context rebase.autostash rebase.autosquash rebase.updaterefs log.date log.decorate "
    "log.follow log.abbrevcommit commit.verbose commit.cleanup apply.whitespace init.defaultbranch "
    "checkout.defaultremote safe.directory blame.ignorerevsfile receive.denynonfastforwards gc.auto "
    "maintenance.auto feature.manyfiles lfs.repositoryformatversion advice.* color.* color.*.* column.* "
    "grep.* i18n.* index.* pack.* rerere.* status.*";
constexpr std::string_view address_settings =
    "remote.*.url remote.*.pushurl remote.pushdefault submodule.*.url branch.*.remote branch.*.pushremote";

struct ConfigLine {
  std::string_view text;  ///< with its ending, and with any lines that continue it
  std::string name;       ///< of its setting; empty for a header, a comment or a blank line
  std::string identity;   ///< its section, key and value, without the layout
  bool is_risky = false;
};

bool is_key(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char c) { return ascii::is_alnum(c) || c == '-'; });
}

/// git runs a helper for `name::address` and for a scheme that it doesn't know.
bool is_plain_address(std::string_view value) {
  if (value.starts_with('-') || contains(value, "::") || value.find_first_of("\\\"") != npos) return false;
  return !contains(value, "://") || is_one_of(value.substr(0, value.find("://")), "https http ssh git file");
}

class GitConfigReader {
 public:
  explicit GitConfigReader(const AcceptsWorktree& accepts) : accepts_(accepts) {}

  std::vector<ConfigLine> read(std::string_view text) {
    std::vector<ConfigLine> lines;
    while (!text.empty()) {
      const char* start = text.data();
      while (chomp(take_line(text)).ends_with('\\') && !text.empty()) continue;
      lines.push_back(judge({start, text.data()}));
    }
    return lines;
  }

 private:
  ConfigLine judge(std::string_view text) {
    const std::string_view whole = chomp(text);
    const std::string_view line = trim(whole);
    const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t'; };
    const bool is_plain = std::ranges::none_of(whole, is_control) && !line.ends_with('\\');
    if (is_plain && (line.empty() || line.starts_with('#') || line.starts_with(';'))) return {text};
    if (is_plain && take_header(line)) return {text};
    const auto [key, value] = cut(line, '=');
    if (!is_key(trim(key))) {
      header_ = line;
      section_.clear();  // it may be a header that we can't read, so nothing that follows is harmless
      return {text, "a line that is not plain", std::string(text), true};
    }
    const std::string folded = lowercase(trim(key));
    return {text, concat(section_, subsection_.empty() ? "" : ".", subsection_, ".", folded),
            concat(header_, "\n", folded, "=", trim(value)), !is_plain || !is_harmless(folded, trim(value))};
  }

  bool take_header(std::string_view line) {
    if (!line.starts_with('[') || !line.ends_with(']')) return false;
    const auto [section, quoted] = cut(line.substr(1, line.size() - 2), ' ');
    const bool has_subsection = quoted.size() > 2 && quoted.starts_with('"') &&
                                quoted.find_first_of("\"\\", 1) == quoted.size() - 1 && quoted.ends_with('"');
    if (!is_key(section) || (!has_subsection && line.size() != section.size() + 2)) return false;
    section_ = lowercase(section);
    subsection_ = has_subsection ? quoted.substr(1, quoted.size() - 2) : "";
    header_ = concat(section_, " ", subsection_);
    return true;
  }

  bool is_harmless(const std::string& key, std::string_view value) const {
    const std::string prefix = concat(section_, subsection_.empty() ? "." : ".*.");
    const std::string name = prefix + key;
    if (is_one_of(name, address_settings)) return is_plain_address(value);
    if (name == "submodule.*.update") return is_one_of(value, "checkout rebase merge none");
    if (name == "commit.gpgsign" || name == "tag.gpgsign") return value == "false";
    if (name == "core.worktree") return value.find_first_of("\\\"#;") == npos && accepts_(value);
    // Editors and forges keep notes of their own on a branch, which move with it when it is renamed.
    if (prefix == "branch.*.") return key != "mergeoptions";
    return is_one_of(name, harmless_settings) || is_one_of(prefix + "*", harmless_settings);
  }

  const AcceptsWorktree& accepts_;
  std::string header_;
  std::string section_;
  std::string subsection_;
};

Strings identities_of(const std::vector<ConfigLine>& lines, bool risky) {
  Strings identities;
  for (const ConfigLine& line : lines) {
    if (!line.name.empty() && line.is_risky == risky) identities.push_back(line.identity);
  }
  return identities;
}

}  // namespace

GitConfigChange judge_git_config(std::string_view before, std::string_view after,
                                 const AcceptsWorktree& accepts) {
  const std::vector<ConfigLine> old_lines = GitConfigReader(accepts).read(before);
  const std::vector<ConfigLine> new_lines = GitConfigReader(accepts).read(after);
  const Strings old_risky = identities_of(old_lines, true);
  if (identities_of(new_lines, true) == old_risky) return {{}, std::string(after)};

  std::multimap<std::string_view, std::string_view> unmatched;
  for (const ConfigLine& line : old_lines) {
    if (line.is_risky) unmatched.emplace(line.identity, line.name);
  }
  GitConfigChange change;
  for (const ConfigLine& line : new_lines) {
    const auto kept = line.is_risky ? unmatched.find(line.identity) : unmatched.end();
    if (line.is_risky && kept == unmatched.end()) {
      change.risky.push_back(line.name);
      continue;
    }
    if (line.is_risky) unmatched.erase(kept);
    change.harmless_text += line.text;
  }
  for (const auto& [identity, name] : unmatched) change.risky.emplace_back(name);
  if (change.risky.empty()) change.risky.emplace_back("the order of its settings");
  std::ranges::sort(change.risky);
  change.risky.erase(std::unique(change.risky.begin(), change.risky.end()), change.risky.end());

  // Dropping lines may have moved others into another section, so the result is judged afresh.
  const std::vector<ConfigLine> kept_lines = GitConfigReader(accepts).read(change.harmless_text);
  if (identities_of(kept_lines, true) != old_risky ||
      identities_of(kept_lines, false) == identities_of(old_lines, false))
    change.harmless_text = before;
  return change;
}

AcceptsWorktree worktrees_for(const Path& git_directory, std::function<bool(const Path&)> is_writable) {
  return [git_directory, is_writable = std::move(is_writable)](std::string_view value) {
    const Path worktree = followed(git_directory / value);
    return contains(git_directory.native(), "/modules/") && is_writable(worktree) &&
           !is_within(git_directory, worktree) && std::ranges::count(worktree, ".git") == 0;
  };
}

}  // namespace zero::workspace
