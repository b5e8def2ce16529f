#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "protocol/refusal.hpp"
#include "tools/patch.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

using LineMatcher = bool (*)(std::string_view actual, std::string_view sent);

/// From strict to loose. The model saw a file that isn't UTF-8 with its stray bytes escaped.
constexpr LineMatcher likenesses[]{
    [](std::string_view actual, std::string_view sent) { return actual == sent; },
    [](std::string_view actual, std::string_view sent) {
      return trim(utf8::escaped(actual)) == trim(utf8::without_bom(sent));
    },
};

class Patcher {
 public:
  Patcher(std::string_view content, const View& view)
      : content_(content),
        view_(view),
        lines_(lines_of(utf8::without_bom(content))),
        out_(content.starts_with(utf8::bom) ? utf8::bom : ""),
        final_newline_(lines_.empty() || !lines_.back().ending.empty()) {
    if (!lines_.empty() && !lines_.front().ending.empty()) ending_ = lines_.front().ending;
  }

  void apply(const Hunk& hunk) {
    std::vector<std::string_view> old;
    for (const HunkLine& line : hunk.lines) {
      if (line.kind != '+') old.emplace_back(line.text);
    }
    copy_up_to(place_of(hunk, old));
    Indentation indentation;
    for (size_t i = 0; i < old.size(); ++i) indentation.learn(old[i], lines_[next_ + i].text);
    size_t first_replaced = next_;
    for (auto line = hunk.lines.begin(); line != hunk.lines.end();) {
      if (line->kind == '+') {
        // The lines are restored together, since one secret may have a mask on each.
        Strings added;
        for (; line != hunk.lines.end() && line->kind == '+'; ++line) {
          const bool follows_bom = added.empty() && out_ == utf8::bom;
          added.push_back(indentation.apply(follows_bom ? utf8::without_bom(line->text) : line->text));
        }
        std::string text = view_.restored(text_from(first_replaced), concat(join(added, ending_), ending_));
        text.resize(text.size() - ending_.size());
        put(text);
        first_replaced = next_;
      } else if ((line++)->kind == '-') {
        note_ending(lines_[next_++]);
      } else {
        copy_up_to(next_ + 1);
        first_replaced = next_;
      }
    }
    final_newline_ = hunk.final_newline.value_or(final_newline_);
  }

  std::string finish() && {
    copy_up_to(lines_.size());
    if (!final_newline_) out_.resize(text_end_);
    return std::move(out_);
  }

 private:
  size_t place_of(const Hunk& hunk, const std::vector<std::string_view>& old) const {
    const size_t from = after_anchors(hunk.anchors);
    if (old.empty()) {
      if (hunk.position) return std::clamp(*hunk.position, from, lines_.size());
      return hunk.anchors.empty() || hunk.at_end ? lines_.size() : from;
    }
    // The anchor may be the hunk's own first line.
    const std::vector<size_t> places = places_of(old, hunk.anchors.empty() ? from : from - 1, hunk.at_end);
    if (places.empty())
      throw Error(
          concat("the lines from '", utf8::one_line(old.front(), 60), "' on are not in the file as given"));
    if (hunk.position) {
      const auto distance = [&](size_t place) {
        return std::max(place, *hunk.position) - std::min(place, *hunk.position);
      };
      return std::ranges::min(places, {}, distance);
    }
    if (places.size() > 1 && hunk.anchors.empty())
      throw Error(concat("it matches in ", places.size(), " places; add context lines"));
    return places.front();
  }

  size_t after_anchors(const Strings& anchors) const {
    auto at = lines_.begin() + static_cast<ptrdiff_t>(next_);
    for (const std::string& anchor : anchors) {
      const auto whole =
          std::find_if(at, lines_.end(), [&](const Line& line) { return trim(line.text) == anchor; });
      at = whole != lines_.end() ? whole : std::find_if(at, lines_.end(), [&](const Line& line) {
        return contains(line.text, anchor);
      });
      if (at == lines_.end()) throw Error(concat("the line '", anchor, "' after @@ is not in the file"));
      ++at;
    }
    return at - lines_.begin();
  }

  std::vector<size_t> places_of(const std::vector<std::string_view>& old, size_t from, bool at_end) const {
    std::vector<size_t> places;
    for (const LineMatcher alike : likenesses) {
      for (size_t at = from; at + old.size() <= lines_.size(); ++at) {
        if (at_end && at + old.size() < lines_.size()) continue;
        const auto matches = [&](std::string_view sent, const Line& line) { return alike(line.text, sent); };
        if (std::equal(old.begin(), old.end(), &lines_[at], matches)) places.push_back(at);
      }
      if (!places.empty()) break;
    }
    return places;
  }

  /// The lines from `first` up to the next one.
  std::string_view text_from(size_t first) const {
    const auto start_of = [&](size_t line) -> size_t {
      return line < lines_.size() ? lines_[line].text.data() - content_.data() : content_.size();
    };
    return content_.substr(start_of(first), start_of(next_) - start_of(first));
  }

  void copy_up_to(size_t end) {
    for (; next_ < end; ++next_) {
      note_ending(lines_[next_]);
      put(view_.original(lines_[next_].text));
    }
  }

  /// A new line ends as the one that it replaces or follows.
  void note_ending(const Line& line) {
    if (!line.ending.empty()) ending_ = line.ending;
  }

  void put(std::string_view text) {
    text_end_ = out_.append(text).size();
    out_.append(ending_);
  }

  std::string_view content_;
  const View& view_;
  std::vector<Line> lines_;
  std::string out_;
  size_t text_end_ = out_.size();  ///< before the last line's ending
  bool final_newline_;
  std::string_view ending_ = "\n";
  size_t next_ = 0;
};

}  // namespace

std::string apply_hunks(std::string_view content, const std::vector<Hunk>& hunks, const View& view) {
  Patcher patcher(content, view);
  for (size_t i = 0; i < hunks.size(); ++i) {
    try {
      patcher.apply(hunks[i]);
    } catch (const Refusal&) {
      throw;
    } catch (const Error& error) {
      throw Error(concat("hunk ", i + 1, ": ", error.what()));
    }
  }
  return std::move(patcher).finish();
}

}  // namespace zero::tools
