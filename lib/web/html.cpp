#include "web/html.hpp"

#include <gumbo.h>

#include <algorithm>
#include <memory_resource>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "web/style.hpp"

namespace zero::web {
namespace {

constexpr size_t max_tree_size = 512 * MiB;

/// Misnested tags can make a tree that is quadratic in the text, and Gumbo's own destructor recurses.
class Tree {
 public:
  explicit Tree(std::string_view html) {
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = [](void* tree, size_t size) { return static_cast<Tree*>(tree)->allocate(size); };
    options.deallocator = [](void* /*tree*/, void* /*memory*/) {};
    options.userdata = this;
    options.max_errors = 0;
    document_ = gumbo_parse_with_options(&options, html.empty() ? "" : html.data(), html.size())->document;
  }

  const GumboNode& document() const { return *document_; }

 private:
  void* allocate(size_t size) {
    if ((size_ += size) > max_tree_size) throw Error("the HTML is too intricate to parse");
    return arena_.allocate(size, alignof(void*));
  }

  std::pmr::monotonic_buffer_resource arena_;
  size_t size_ = 0;
  const GumboNode* document_ = nullptr;
};

bool is_element(const GumboNode& node) {
  return node.type == GUMBO_NODE_ELEMENT || node.type == GUMBO_NODE_TEMPLATE;
}

std::span<GumboNode* const> children_of(const GumboNode& node) {
  if (!is_element(node) && node.type != GUMBO_NODE_DOCUMENT) return {};
  const GumboVector& children = is_element(node) ? node.v.element.children : node.v.document.children;
  return {reinterpret_cast<GumboNode* const*>(children.data), children.length};
}

/// Keeps its own stack, since elements may nest without limit.
class Walk {
 public:
  Walk(std::string_view html, HtmlVisitor& visitor) : html_(html), visitor_(visitor), tree_(html) {}

  void run() {
    read_style_sheets();
    open_.push_back({&tree_.document(), children_of(tree_.document()), {.background = white}});
    while (!open_.empty()) {
      Open& top = open_.back();
      if (top.rest.empty()) {
        if (is_element(*top.node)) visitor_.leave({*top.node, html_});
        open_.pop_back();
        continue;
      }
      const GumboNode& node = *top.rest.front();
      top.rest = top.rest.subspan(1);
      is_element(node) ? visit_element(node, top.look) : visit_leaf(node, top.look);
    }
  }

 private:
  struct Open {
    const GumboNode* node;
    std::span<GumboNode* const> rest;
    TextLook look;
  };

  void read_style_sheets() {
    for (std::vector<const GumboNode*> stack{&tree_.document()}; !stack.empty();) {
      const GumboNode& node = *stack.back();
      stack.pop_back();
      const std::span children = children_of(node);
      if (!is_element(node) || node.v.element.tag != GUMBO_TAG_NOSCRIPT)
        stack.insert(stack.end(), children.rbegin(), children.rend());
      if (!is_element(node)) continue;
      const Element element(node, html_);
      has_sheets_ |= element.name() == "style" || element.attribute("rel") == "stylesheet";
      if (element.name() != "style" || element.attribute("media") == "print") continue;
      for (const GumboNode* child : children) {
        if (child->type == GUMBO_NODE_TEXT) sheet_.add(child->v.text.text);
      }
    }
  }

  Declarations style_of(const Element& element) const {
    Strings selectors = split(element.attribute("class").value_or(""), " \t\r\n");
    for (std::string& name : selectors) name.insert(0, ".");
    if (const auto id = element.attribute("id")) selectors.push_back(concat("#", *id));
    Declarations style = sheet_.declarations_for(selectors);
    if (const auto colour = element.attribute("color")) style["color"] = lowercase(*colour);
    if (const auto colour = element.attribute("bgcolor")) style["background"] = lowercase(*colour);
    if (const auto own = element.attribute("style")) add_declarations(style, *own);
    return style;
  }

  void visit_element(const GumboNode& node, TextLook look) {
    const Element element(node, html_);
    const Declarations style = style_of(element);
    // A page that is hidden as a whole is waiting for a script to show it.
    const bool is_whole_page = element.name() == "html" || element.name() == "body";
    if (!is_whole_page && (element.attribute("hidden") || element.attribute("aria-hidden") == "true" ||
                           node.type == GUMBO_NODE_TEMPLATE || hides_element(style))) {
      return visitor_.skip(HiddenKind::element, element.extent());
    }
    // Rules that we have not read or understood may undo what such an element would inherit.
    if (has_sheets_ && (element.attribute("class") || element.attribute("id"))) look = {};
    look.apply(style);
    if (is_whole_page) look.invisible = false;
    if (visitor_.enter(element)) open_.push_back({&node, children_of(node), look});
  }

  void visit_leaf(const GumboNode& node, const TextLook& look) {
    const GumboText& text = node.v.text;
    const size_t start = std::min<size_t>(text.start_pos.offset, html_.size());
    const std::string_view source = html_.substr(start, text.original_text.length);
    const size_t end = start + source.size();
    if (node.type == GUMBO_NODE_COMMENT) {
      // The parser makes comments of <?xml ...> and the like, too.
      if (source.starts_with("<!--")) visitor_.skip(HiddenKind::comment, {start, end});
    } else if (node.type == GUMBO_NODE_WHITESPACE || look.is_legible()) {
      visitor_.add_text(text.text);
    } else {
      visitor_.skip(HiddenKind::text, {start, end});
    }
  }

  std::string_view html_;
  HtmlVisitor& visitor_;
  Tree tree_;
  StyleSheet sheet_;
  bool has_sheets_ = false;
  std::vector<Open> open_;
};

}  // namespace

std::string_view Element::name() const {
  return gumbo_normalized_tagname(node_.v.element.tag);
}

std::optional<std::string_view> Element::attribute(const char* name) const {
  const GumboAttribute* found = gumbo_get_attribute(&node_.v.element.attributes, name);
  return found ? std::optional<std::string_view>(found->value) : std::nullopt;
}

Extent Element::extent() const {
  const GumboElement& element = node_.v.element;
  const size_t start = std::min<size_t>(element.start_pos.offset, html_.size());
  const size_t end =
      std::max(element.end_pos.offset + element.original_end_tag.length, start + element.original_tag.length);
  return {start, std::min(end, html_.size())};
}

void visit_html(std::string_view html, HtmlVisitor& visitor) {
  Walk(html, visitor).run();
}

}  // namespace zero::web
