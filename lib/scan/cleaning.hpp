#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero::scan {

enum class Form {
  page,  ///< HTML, which becomes Markdown
  html,  ///< HTML, which stays so
  text,  ///< prose, Markdown or JSON, in which there may be HTML
};

std::optional<Form> parse_form(std::string_view name);

/// `text` without hidden HTML and invisible characters. A note stands for the HTML that was removed.
/// The warning at web::visit_html() applies.
std::string cleaned(std::string_view text, Form form);

/// The same, with the parser in a process of its own that has no secret and a deadline. If that fails, so
/// does this, with an Error.
std::string cleaned_apart(std::string_view text, Form form);

}  // namespace zero::scan
