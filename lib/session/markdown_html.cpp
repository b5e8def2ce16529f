#include "session/markdown_html.hpp"

#include <cmark-gfm-core-extensions.h>

#include <cstdlib>
#include <memory>
#include <vector>

#include "base/text.hpp"

namespace zero::session {
namespace {

void insert_text_before(cmark_node* node, cmark_node_type type, const std::string& text) {
  cmark_node* made = cmark_node_new(type);
  cmark_node_set_literal(made, text.c_str());
  cmark_node_insert_before(node, made);
}

/// Puts text in the place of a node that could load something or lead somewhere.
void defuse(cmark_node* node) {
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE) {
    insert_text_before(node, type == CMARK_NODE_HTML_BLOCK ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_TEXT,
                       cmark_node_get_literal(node));
  } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
    const std::string_view address = cmark_node_get_url(node);
    const char* label = cmark_node_get_literal(cmark_node_first_child(node));
    while (cmark_node* child = cmark_node_first_child(node)) cmark_node_insert_before(node, child);
    if (!label || address != label) insert_text_before(node, CMARK_NODE_TEXT, concat(" (", address, ")"));
  } else {
    return;
  }
  cmark_node_free(node);
}

}  // namespace

std::string inert_html(std::string_view markdown) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                      cmark_parser_free);
  for (const char* name : {"table", "strikethrough"})
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(cmark_parser_finish(parser.get()),
                                                                    cmark_node_free);
  std::vector<cmark_node*> nodes;
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document.get()),
                                                                cmark_iter_free);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER)
      nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  for (cmark_node* node : nodes) defuse(node);
  const std::unique_ptr<char, void (*)(void*)> html(
      cmark_render_html(document.get(), CMARK_OPT_HARDBREAKS,
                        cmark_parser_get_syntax_extensions(parser.get())),
      std::free);
  return html.get();
}

}  // namespace zero::session
