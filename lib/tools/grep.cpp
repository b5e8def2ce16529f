#include <algorithm>

#include "base/utf8.hpp"
#include "base/wildcard.hpp"
#include "os/clock.hpp"
#include "tools/block_reader.hpp"
#include "tools/builtin.hpp"
#include "tools/line_search.hpp"
#include "tools/masked_text.hpp"
#include "tools/search_output.hpp"

namespace zero::tools {
namespace {

constexpr int64_t default_match_limit = 50;
constexpr size_t max_shown_match = 400;
constexpr Duration max_time = 20s;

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
  Grep(Context& context, const Json& arguments)
      : context_(context),
        search_(json::text(arguments, "pattern"), json::flag(arguments, "case_insensitive")),
        mode_(json::text(arguments, "output_mode")),
        findings_(json::count(arguments, "head_limit") > 0 ? json::count(arguments, "head_limit")
                                                           : default_match_limit,
                  context.max_output) {
    if (!json::text(arguments, "glob").empty()) only_.emplace(json::text(arguments, "glob"));
  }

  ToolOutput run(const workspace::Location& start) && {
    workspace::WalkReport report{.seen = 1};
    if (std::error_code absent; std::filesystem::is_directory(start.path, absent)) {
      is_walking_ = true;
      report = walk(context_.workspace, start, {.max_time = max_time}, std::bind_front(&Grep::visit, this));
    } else {
      search(context_.workspace.open(start), start.shown);
    }
    report.hit_bound |= out_of_time_;
    Strings skipped;
    for (const auto& [what, count] : skipped_) skipped.push_back(count_of(count, what));
    if (stand_ins_ > 0) skipped.push_back("the secret values in " + count_of(stand_ins_, "stand-in"));
    return std::move(findings_).finish(report, skipped, "raise head_limit or narrow the search");
  }

 private:
  bool visit(const workspace::WalkEntry& entry) {
    if (entry.type != os::EntryType::file || (only_ && !only_->matches(entry.relative))) return true;
    try {
      const std::optional<workspace::OpenFile> file =
          context_.workspace.open_if_exists(entry.parent, entry.location);
      return !file || search(*file, entry.location.shown);
    } catch (const Refusal&) {
      ++skipped_["secret file"];
    } catch (const Error&) {
      ++skipped_["unreadable file"];
    }
    return true;
  }

  /// Returns whether the search goes on.
  bool search(const workspace::OpenFile& file, const std::string& name) {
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
    size_t matches = 0;
    for (; !block.empty(); block = reader_.next()) {
      if ((out_of_time_ = deadline_.passed())) return false;
      if (mode_ == "files_with_matches") {
        if (!search_.each_match(block, [](auto...) { return false; })) return findings_.add(name);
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
    const bool resume = search_.each_match(block, [&](std::string_view line, std::string_view match) {
      count_lines_to(line.data());
      return findings_.add(concat(name, ":", line_number_, ":", excerpt(line, match, masked)));
    });
    if (!reader_.is_last()) count_lines_to(block.data() + block.size());
    return resume;
  }

  Context& context_;
  LineSearch search_;
  std::string mode_;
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

ToolOutput grep(Context& context, const Json& arguments) {
  return Grep(context, arguments)
      .run(context.workspace.locate(json::text(arguments, "path"), workspace::Access::read));
}

}  // namespace

Tool grep_tool(Context& context) {
  return {
      {"grep",
       "Search a file or directory for lines that match an RE2 pattern. Honours .gitignore. glob is relative "
       "to "
       "path.",
       R"({"properties": {"pattern": {"type": "string"}, "path": {"type": "string"}, "glob": {"type": "string"},
                              "output_mode": {"type": "string", "enum": ["content", "files_with_matches", "count"]},
                              "case_insensitive": {"type": "boolean"}, "head_limit": {"type": "integer"}},
               "required": ["pattern"]})",
       SideEffect::read},
      std::bind_front(grep, std::ref(context))};
}

}  // namespace zero::tools
