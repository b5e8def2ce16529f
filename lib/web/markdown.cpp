#include "web/markdown.hpp"

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "web/html.hpp"
#include "web/links.hpp"
#include "web/markdown_writer.hpp"

namespace zero::web {
namespace {

constexpr std::string_view not_text = "script style noscript noembed noframes iframe svg select datalist";
constexpr std::string_view paragraphs =
    "title p h1 h2 h3 h4 h5 h6 blockquote table dl figure hr address article section main header footer "
    "aside";
constexpr std::string_view own_lines =
    "div br li dt dd caption figcaption details summary form fieldset center";

bool is_list(std::string_view name) {
  return name == "ul" || name == "ol";
}

bool is_menu(const Element& element) {
  return element.name() == "nav" || element.attribute("role") == "navigation";
}

class PageReader : public HtmlVisitor {
 public:
  bool enter(const Element& element) override {
    const std::string_view name = element.name();
    if (is_one_of(name, not_text)) return false;
    if (name == "pre") ++code_depth_;
    if (code_depth_ > 0) {
      if (name == "br") code_ += '\n';
      return true;
    }
    if (is_menu(element)) ++menu_depth_;
    if (name == "base") base_ = target_of(element);
    if (name == "tr") out().start_row();
    if (name == "td" || name == "th") out().start_cell();
    out().add_break(breaks_around(name));
    if (is_list(name)) numbers_.push_back(first_number_of(element));
    const std::optional<MarkdownWriter::Frame> frame = frame_for(element);
    if (frame) out().open(*frame);
    has_frame_.push_back(frame.has_value());
    if (name == "img") add_text(element.attribute("alt").value_or(""));
    return true;
  }

  void leave(const Element& element) override {
    const std::string_view name = element.name();
    if (code_depth_ > 0) {
      if (name == "div" && !code_.ends_with('\n')) code_ += '\n';
      if (name == "pre" && --code_depth_ == 0) out().add_code_block(std::exchange(code_, {}));
      return;
    }
    if (has_frame_.back()) out().close();
    has_frame_.pop_back();
    if (is_list(name)) numbers_.pop_back();
    if (name == "tr") out().end_row();
    out().add_break(breaks_around(name));
    if (is_menu(element)) --menu_depth_;
  }

  void add_text(std::string_view text) override {
    const std::string spaced = replace_all(text, "\u00A0", " ");
    code_depth_ > 0 ? void(code_ += spaced) : out().add_words(spaced);
  }

  void skip(HiddenKind kind, Extent /*extent*/) override { hidden_ += kind == HiddenKind::comment ? 0 : 1; }

  std::string text() const {
    Strings parts{body_.text()};
    if (!menus_.text().empty()) parts.push_back("Menus:\n\n" + menus_.text());
    if (hidden_ > 0) parts.push_back(concat("[", count_of(hidden_, "hidden element"), " left out]"));
    std::erase(parts, "");
    return join(parts, "\n\n") + '\n';
  }

 private:
  MarkdownWriter& out() { return menu_depth_ > 0 ? menus_ : body_; }

  int breaks_around(std::string_view name) const {
    if (is_list(name)) return numbers_.empty() ? 2 : 1;
    if (name == "nav" || is_one_of(name, paragraphs)) return 2;
    return is_one_of(name, own_lines) ? 1 : 0;
  }

  static std::optional<size_t> first_number_of(const Element& list) {
    if (list.name() != "ol") return std::nullopt;
    return parse_count(list.attribute("start").value_or("")).value_or(1);
  }

  std::optional<MarkdownWriter::Frame> frame_for(const Element& element) {
    using Frame = MarkdownWriter::Frame;
    const std::string_view name = element.name();
    if (name.size() == 2 && name[0] == 'h' && ascii::is_digit(name[1]))
      return Frame{std::string(name[1] - '0', '#') + ' '};
    if (name == "li") return item_frame();
    if (name == "a") return link_frame(element);
    if (name == "title") return Frame{"Title: "};
    if (name == "blockquote") return Frame{"> ", "", "> "};
    if (name == "dd") return Frame{": ", "", "  "};
    if (name == "img") return Frame{"(image: ", ")"};
    if (name == "sup") return Frame{"^"};
    if (is_one_of(name, "del s strike")) return Frame{"~~", "~~"};
    if (is_one_of(name, "code kbd samp tt")) return Frame{"`", "`"};
    return std::nullopt;
  }

  MarkdownWriter::Frame item_frame() {
    const bool is_numbered = !numbers_.empty() && numbers_.back();
    const std::string bullet = is_numbered ? concat((*numbers_.back())++, ". ") : "- ";
    return {bullet, "", std::string(bullet.size(), ' ')};
  }

  std::optional<MarkdownWriter::Frame> link_frame(const Element& link) const {
    const std::string href(trim(link.attribute("href").value_or("")));
    if (href.empty() || href.starts_with('#')) return std::nullopt;
    const std::optional<net::Url> url = target_of(link);
    const bool stays_as_it_is = href.starts_with("mailto:") || (!base_ && !contains(href, ":"));
    if (!url && !stays_as_it_is) return std::nullopt;
    return MarkdownWriter::Frame{"[", concat("](", url ? url->origin() + url->target() : href, ")")};
  }

  std::optional<net::Url> target_of(const Element& element) const {
    try {
      return web_url(element.attribute("href").value_or(""), base_);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  MarkdownWriter body_;
  MarkdownWriter menus_;
  std::optional<net::Url> base_;
  std::vector<bool> has_frame_;                 ///< for each open element
  std::vector<std::optional<size_t>> numbers_;  ///< of the next item, for each open list
  std::string code_;
  size_t code_depth_ = 0;
  size_t menu_depth_ = 0;
  size_t hidden_ = 0;
};

}  // namespace

std::string markdown_of(std::string_view html) {
  PageReader reader;
  visit_html(html, reader);
  return reader.text();
}

}  // namespace zero::web
