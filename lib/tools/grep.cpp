#include <algorithm>

#include "base/utf8.hpp"
#include "base/wildcard.hpp"
#include "os/clock.hpp"
#include "tools/block_reader.hpp"
#include "tools/builtin.hpp"
#include "tools/line_search.hpp"
#include "tools/lookalikes.hpp"
#include "tools/masked_text.hpp"
#include "tools/prefilter.hpp"
#include "tools/search_output.hpp"

namespace zero::tools {
namespace {

constexpr int64_t default_match_limit = 50;
constexpr size_t max_shown_match = 400;
constexpr Duration max_time = 20s;
constexpr int64_t most_loose_matches = 20;
/// A search that is small, or soon has all its matches, gains nothing from threads.
constexpr size_t files_before_prefilter = 256;

/// The part of a long line that is around the match.
std::string excerpt(std::string_view line, std::string_view match, MaskedText& masked) {
  if (line.size() <= max_shown_match) return masked.show(line);
  const size_t match_at = match.data() - line.data();
  const std::string_view from_start =
      utf8::tail(line, line.size() - (match_at - std::min(match_at, max_shown_match / 4)));
  const std::string_view part = utf8::head(from_start, max_shown_match);
  return concat(from_start.size() < line.size() ? "…" : "", masked.show(part),
                part.size() < from_start.size() ? "…" : "");
}

bool is_mostly_holes(const workspace::OpenFile& file) {
  constexpr int64_t block_bytes = 512;
  return std::cmp_greater(file.status.st_size - file.status.st_blocks * block_bytes, GiB);
}

class Grep {
 public:
  /// While it has found nothing, it also looks out for `fallback`, so that a second search need not be tried
  /// in vain.
  Grep(Context& context, const Json& arguments, const LineSearch& search, int64_t usual_limit,
       const LineSearch* fallback = nullptr)
      : context_(context),
        search_(search),
        fallback_(fallback),
        mode_(json::text(arguments, "output_mode")),
        before_(json::count(arguments, "before", json::count(arguments, "context"))),
        after_(json::count(arguments, "after", json::count(arguments, "context"))),
        findings_(
            json::count(arguments, "head_limit") > 0 ? json::count(arguments, "head_limit") : usual_limit,
            context.max_output) {
    if (!json::text(arguments, "glob").empty()) only_.emplace(json::text(arguments, "glob"));
  }

  workspace::WalkReport report{.seen = 1};
  size_t files_searched = 0;
  bool has_found = false;
  bool has_seen_fallback = false;

  ToolOutput run(const workspace::Location& start) {
    if (std::error_code absent; std::filesystem::is_directory(start.path, absent)) {
      is_walking_ = true;
      report = walk(context_.workspace, start, {.max_time = max_time}, std::bind_front(&Grep::visit, this));
      prefilter_.flush();
    } else {
      search(context_.workspace.open(start), start.shown);
    }
    report.hit_bound |= out_of_time_;
    has_found = !findings_.is_empty();
    Strings skipped;
    for (const auto& [what, count] : skipped_) skipped.push_back(count_of(count, what));
    if (stand_ins_ > 0) skipped.push_back("the secret values in " + count_of(stand_ins_, "stand-in"));
    return std::move(findings_).finish(report, skipped, "raise head_limit or narrow the search");
  }

 private:
  bool is_first_with_fallback(std::string_view text) const {
    return fallback_ && !has_seen_fallback && findings_.is_empty() && fallback_->found_in(text);
  }

  bool is_of_interest(std::string_view text) const {
    return search_.found_in(text) || is_first_with_fallback(text);
  }

  bool visit(const workspace::WalkEntry& entry) {
    if (entry.type != os::EntryType::file || (only_ && !only_->matches(entry.relative))) return true;
    if (files_searched >= files_before_prefilter && prefilter_.pays()) return prefilter_.add(entry.location);
    return open_and_search(&entry.parent, entry.location);
  }

  bool open_and_search(const os::Fd* parent, const workspace::Location& location) {
    try {
      const std::optional<workspace::OpenFile> file =
          parent ? context_.workspace.open_if_exists(*parent, location)
                 : context_.workspace.open_if_exists(location);
      return !file || search(*file, location.shown);
    } catch (const Refusal&) {
      ++skipped_["secret file"];
    } catch (const Error&) {
      ++skipped_["unreadable file"];
    }
    return true;
  }

  /// Returns whether the search goes on.
  bool search(const workspace::OpenFile& file, const std::string& name) {
    ++files_searched;
    if (file.is_stand_in) ++stand_ins_;
    reader_.start(file, name);
    std::string_view block = utf8::without_bom(reader_.next());
    if (const std::optional<BinaryFormat> format = binary_format_of_file(block)) {
      if (!is_walking_) throw Error(format->complaint_about(name));
      return ++skipped_["binary file"];
    }
    // A disk image may be nothing but NULs for gigabytes.
    if (is_walking_ && !reader_.is_last() && block.find_first_not_of('\0') == npos && is_mostly_holes(file))
      return ++skipped_["sparse file"];
    line_number_ = 1;
    last_shown_ = after_left_ = 0;
    size_t matches = 0;
    for (; !block.empty(); block = reader_.next()) {
      if ((out_of_time_ = deadline_.passed())) return false;
      has_seen_fallback |= is_first_with_fallback(block);
      if (mode_ == "files_with_matches") {
        if (search_.found_in(block)) return findings_.add(name);
      } else if (mode_ == "count") {
        search_.each_match(block, [&](auto...) { return ++matches; });
      } else if (!show_matches(block, name)) {
        return false;
      }
    }
    return matches == 0 || findings_.add(concat(name, ":", matches));
  }

  bool show_matches(std::string_view block, const std::string& name) {
    MaskedText masked(reader_.surroundings(), context_.masker);
    const char* counted_to = block.data();
    const auto count_lines_to = [&](const char* end) {
      line_number_ += std::count(std::exchange(counted_to, end), end, '\n');
    };
    const char* unshown = block.data();
    const auto show_lines_after = [&](const char* end) {
      for (std::string_view rest(unshown, end); after_left_ > 0 && !rest.empty(); --after_left_)
        show_context(name, ++last_shown_, chomp(take_line(rest)), masked);
    };
    const char* const block_end = block.data() + block.size();
    const bool resume = search_.each_match(block, [&](std::string_view line, std::string_view match) {
      count_lines_to(line.data());
      show_lines_after(line.data());
      if (before_ + after_ > 0 && !findings_.is_full()) show_lines_before(line, name, masked);
      std::string_view rest(line.data(), block_end);
      take_line(rest);
      unshown = rest.data();
      last_shown_ = line_number_;
      after_left_ = after_;
      return findings_.add(concat(name, ":", line_number_, ":", excerpt(line, match, masked)));
    });
    if (resume) show_lines_after(block_end);
    if (!reader_.is_last()) count_lines_to(block.data() + block.size());
    return resume;
  }

  void show_lines_before(std::string_view line, const std::string& name, MaskedText& masked) {
    std::string_view earlier(reader_.surroundings().data(), line.data());
    std::vector<std::string_view> lines;
    while (std::ssize(lines) < std::min(before_, line_number_ - last_shown_ - 1) && !earlier.empty()) {
      const size_t start = earlier.substr(0, earlier.size() - 1).rfind('\n') + 1;
      lines.push_back(chomp(earlier.substr(start)));
      earlier = earlier.substr(0, start);
    }
    int64_t number = line_number_ - std::ssize(lines);
    if (!findings_.is_empty() && (last_shown_ == 0 || number > last_shown_ + 1)) findings_.add_context("--");
    for (auto one = lines.rbegin(); one != lines.rend(); ++one) show_context(name, number++, *one, masked);
  }

  void show_context(const std::string& name, int64_t number, std::string_view line, MaskedText& masked) {
    findings_.add_context(concat(name, "-", number, "-", excerpt(line, line, masked)));
  }

  Context& context_;
  const LineSearch& search_;
  const LineSearch* fallback_;
  Prefilter prefilter_{context_.workspace, std::bind_front(&Grep::is_of_interest, this),
                       std::bind_front(&Grep::open_and_search, this, nullptr)};
  std::string mode_;
  int64_t before_;
  int64_t after_;
  int64_t after_left_ = 0;
  int64_t last_shown_ = 0;  ///< the number of a line of this file
  SearchOutput findings_;
  std::optional<GlobPattern> only_;
  BlockReader reader_;
  int64_t line_number_ = 1;
  std::map<std::string, size_t> skipped_;
  size_t stand_ins_ = 0;
  os::Deadline deadline_ = os::Deadline::after(max_time);
  bool out_of_time_ = false;
  bool is_walking_ = false;
};

std::optional<LineSearch> search_if_valid(const std::string& pattern, bool ignore_case, std::string& fault) {
  try {
    return LineSearch(pattern, ignore_case);
  } catch (const Error& error) {
    fault = error.what();
    return std::nullopt;
  }
}

/// The other ways to read a pattern: as plain text with look-alike characters, and with grep's `\|`.
std::string loosened(const std::string& pattern) {
  std::string loose = lookalike_pattern(pattern);
  std::string fault;
  const std::string alternatives = replace_all(pattern, "\\|", "|");
  return search_if_valid(alternatives, true, fault) ? concat(loose, "|", alternatives) : loose;
}

ToolOutput grep(Context& context, const Json& arguments) {
  const workspace::Location start =
      context.workspace.locate(json::text(arguments, "path"), workspace::Access::read);
  const std::string& pattern = json::text(arguments, "pattern");
  std::string fault;
  const std::optional<LineSearch> loosely = search_if_valid(loosened(pattern), true, fault);
  fault.clear();
  ToolOutput output;
  if (const auto search = search_if_valid(pattern, json::flag(arguments, "case_insensitive"), fault)) {
    Grep exact(context, arguments, *search, default_match_limit, loosely ? &*loosely : nullptr);
    output = exact.run(start);
    if (exact.files_searched == 0 && !json::text(arguments, "glob").empty())
      output.add_note("no file matches glob, which is relative to path");
    if (exact.has_found || exact.report.hit_bound || !exact.has_seen_fallback) return output;
  }
  if (!loosely) throw Error(fault);
  Grep loose(context, arguments, *loosely, fault.empty() ? most_loose_matches : default_match_limit);
  ToolOutput near = loose.run(start);
  if (!loose.has_found && !fault.empty()) throw Error(fault + "; as plain text it matches nothing");
  if (!loose.has_found) return output;
  near.text.insert(0, fault.empty() ? "[nothing matches the pattern as it is; this matches it as plain text, "
                                      "in another case or with look-alike characters]\n"
                                    : "[the pattern is not valid RE2, so it was taken as plain text]\n");
  return near;
}

}  // namespace

Tool grep_tool(Context& context) {
  return {
      {"grep",
       "Search a file or directory for lines that match an RE2 pattern, with context lines around, before or "
       "after each. Honours .gitignore. glob is relative to path.",
       R"({"properties": {"pattern": {"type": "string"}, "path": {"type": "string"}, "glob": {"type": "string"},
                              "output_mode": {"type": "string", "enum": ["content", "files_with_matches", "count"]},
                              "case_insensitive": {"type": "boolean"}, "head_limit": {"type": "integer"},
                              "context": {"type": "integer", "maximum": 200}, "before": {"type": "integer", "maximum": 200},
                              "after": {"type": "integer", "maximum": 200}},
               "required": ["pattern"]})",
       SideEffect::read},
      std::bind_front(grep, std::ref(context))};
}

}  // namespace zero::tools
