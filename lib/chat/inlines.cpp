#include "chat/inlines.hpp"

#include <cmark-gfm.h>

#include <memory>

namespace zero::chat {
namespace {

/// This prefix makes cmark read any text as a paragraph, since blocks have been parsed already.
constexpr std::string_view paragraph_opener = "x ";

class InlineWriter {
 public:
  InlineWriter(bool styled, LineWrapper& flow) : styled_(styled), flow_(flow) {}

  void add_children(cmark_node* parent, std::string_view style) {
    for (cmark_node* node = cmark_node_first_child(parent); node; node = cmark_node_next(node))
      add(node, style);
  }

 private:
  void add(cmark_node* node, std::string_view style) {
    const auto with = [&](std::string_view more) { return concat(style, style.empty() ? "" : ";", more); };
    const char* literal = cmark_node_get_literal(node);
    std::string_view text = literal ? literal : "";
    if (literal && std::exchange(at_start_, false))
      text.remove_prefix(std::min(text.size(), paragraph_opener.size()));
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_CODE:
        return flow_.add(styled_ ? std::string(text) : concat("`", text, "`"), with(ink::cyan));
      case CMARK_NODE_EMPH: return add_children(node, with(ink::italic));
      case CMARK_NODE_STRONG: return add_children(node, with(ink::bold));
      case CMARK_NODE_LINK:
      case CMARK_NODE_IMAGE: return add_link(node, with(ink::underline));
      default: return literal ? flow_.add(text, style) : add_children(node, style);
    }
  }

  void add_link(cmark_node* link, std::string_view style) {
    add_children(link, style);
    const std::string_view address = cmark_node_get_url(link);
    const char* label = cmark_node_get_literal(cmark_node_first_child(link));
    if (!label || address != label) flow_.add(concat(" (", address, ")"), ink::dim);
  }

  bool styled_;
  LineWrapper& flow_;
  bool at_start_ = true;
};

}  // namespace

void add_inlines(std::string_view text, std::string_view style, bool styled, LineWrapper& flow) {
  const std::string source = concat(paragraph_opener, visible(text));
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(source.data(), source.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  InlineWriter(styled, flow).add_children(document.get(), style);
  if (text.ends_with(' ')) flow.add(" ", style);
}

}  // namespace zero::chat
