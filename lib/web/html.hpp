#pragma once

#include <optional>
#include <string_view>

struct GumboInternalNode;

namespace zero::web {

/// Where something stands in the HTML.
struct Extent {
  size_t start;
  size_t end;
};

class Element {
 public:
  Element(const GumboInternalNode& node, std::string_view html) : node_(node), html_(html) {}

  /// In lower case. Empty if HTML has no such element.
  std::string_view name() const;
  std::optional<std::string_view> attribute(const char* name) const;
  Extent extent() const;

 private:
  const GumboInternalNode& node_;
  std::string_view html_;
};

enum class HiddenKind { comment, element, text };

class HtmlVisitor {
 public:
  virtual ~HtmlVisitor() = default;
  /// If this gives false, neither what is inside nor leave() follows.
  virtual bool enter(const Element& element) = 0;
  virtual void leave(const Element& /*element*/) {}
  virtual void add_text(std::string_view /*text*/) {}
  /// In place of the other calls, for what a browser would not show.
  virtual void skip(HiddenKind kind, Extent extent) = 0;
};

/// Parses as a browser does, and visits the document in order. The parser can abort or take very long on
/// hostile input, so only a process that has no other job may call this: see scan::cleaned_in_child.
void visit_html(std::string_view html, HtmlVisitor& visitor);

}  // namespace zero::web
