#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero::scan {

enum class TextFormat {
  page,  ///< HTML, which becomes Markdown
  html,  ///< HTML, which stays so
  text,  ///< anything that is not known to be a web page, such as code, a log or JSON
};

std::optional<TextFormat> parse_form(std::string_view name);

/// A page without its hidden HTML and invisible characters, to which the warning at web::visit_html()
/// applies. Other text loses nothing: its invisible characters are spelt out.
std::string cleaned(std::string_view text, TextFormat form);

/// The same for a page, with the parser in a process of its own that has no secret and a deadline. If that
/// fails, so does this, with an Error.
std::string cleaned_in_child(std::string_view text, TextFormat form);

}  // namespace zero::scan
