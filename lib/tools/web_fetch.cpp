#include <algorithm>

#include "base/utf8.hpp"
#include "scan/cleaning.hpp"
#include "tools/web.hpp"
#include "web/charset.hpp"
#include "web/links.hpp"

namespace zero::tools {
namespace {

constexpr size_t max_error_page = 2 * KiB;
constexpr size_t smallest_part = 16;

struct WebPage {
  std::string heading;
  std::string text;  ///< masked as a whole, since a part may hold half of a secret
  bool failed;
  bool is_cut;
};

/// Only the server can say that it is a page. If it names no type, or the model asks for Markdown, the body
/// may say so by how it starts.
bool is_page(const web::Download& download, std::string_view text, const std::string& format) {
  if (contains(cut(download.content_type, ';').first, "html")) return true;
  if (!download.content_type.empty() && format != "markdown") return false;
  const std::string start = lowercase(trim(text.substr(0, KiB)));
  return start.starts_with("<!doctype html") || start.starts_with("<html");
}

std::string readable_text(const web::Download& download, const std::string& format) {
  std::string text = web::text_of(download.body, download.content_type);
  if (!is_page(download, text, format)) return text;
  if (format == "raw") return scan::cleaned_in_child(text, scan::TextFormat::html);
  const std::string address = replace_all(download.url.origin() + download.url.target(), "&", "&amp;");
  return scan::cleaned_in_child(concat("<!doctype html><base href=\"", address, "\">", text),
                                scan::TextFormat::page);
}

class WebFetch {
 public:
  WebFetch(Context& context, web::AllowedHosts reach, const os::Environment& environment)
      : context_(context), reach_(std::move(reach)), environment_(environment) {}

  ToolOutput operator()(const Json& arguments) {
    const std::string& url = json::text(arguments, "url");
    const std::string& format = json::text(arguments, "format");
    const size_t offset = json::count(arguments, "offset");
    // The parts of a long page must come from one version of it.
    if (offset == 0 || last_request_ != Strings{url, format}) page_ = load(url, format);
    last_request_ = {url, format};
    const size_t wanted = json::count(arguments, "max_bytes", page_.failed ? max_error_page : INT64_MAX);
    return part_of_page(offset, std::clamp(wanted, smallest_part, context_.max_output));
  }

 private:
  WebPage load(const std::string& url, const std::string& format) const {
    const web::Download download = web::fetch(web::web_url(url), reach_, environment_);
    const std::string heading =
        concat("HTTP ", download.status, " from ", download.url.origin(), download.url.target());
    try {
      return {heading, utf8::escaped(context_.masker.mask(readable_text(download, format))),
              download.status / 100 != 2, download.is_cut};
    } catch (const Error& error) {
      throw Error(concat(heading, ": ", error.what()));
    }
  }

  ToolOutput part_of_page(size_t offset, size_t size) const {
    const std::string_view text = page_.text;
    if (offset > text.size()) throw Error(concat("the page has only ", text.size(), " bytes"));
    const size_t start = utf8::head(text, offset).size();
    const std::string_view part = utf8::head(text.substr(start), size);
    const size_t end = start + part.size();
    std::string note;
    if (page_.is_cut)
      note = concat("\n[truncated: only ", web::max_download_size / MiB, " MiB were fetched]");
    if (end < text.size())
      note = concat("\n[truncated at ", end, " of ", text.size(), " bytes; pass offset=", end, " for more]");
    return {concat(page_.heading, "\n\n", part, note), page_.failed, !note.empty()};
  }

  Context& context_;
  web::AllowedHosts reach_;
  const os::Environment& environment_;
  Strings last_request_;
  WebPage page_{};
};

}  // namespace

Tool web_fetch_tool(Context& context, web::AllowedHosts reach, const os::Environment& environment) {
  return {{"web_fetch", "GET a URL. HTML comes as Markdown unless format is raw.",
           R"({"properties": {"url": {"type": "string"},
                              "format": {"type": "string", "enum": ["auto", "raw", "markdown"]},
                              "offset": {"type": "integer", "minimum": 0},
                              "max_bytes": {"type": "integer", "minimum": 1}},
               "required": ["url"]})",
           SideEffect::network},
          WebFetch(context, std::move(reach), environment)};
}

}  // namespace zero::tools
