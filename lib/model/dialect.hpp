#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "config/provider.hpp"
#include "model/fault.hpp"

namespace zero::model {

/// How one server departs from the API that it claims to speak. It starts from what the catalog knows, and
/// learns the rest from the server's complaints, so that a server behind any address works with no config.
struct Dialect {
  explicit Dialect(const config::Provider& provider);

  bool operator==(const Dialect&) const = default;
  bool sends(std::string_view optional_field) const { return !omitted.contains(optional_field); }
  /// Changes what `fault` objects to in the request `body`, and says what. Nothing if it has no remedy.
  /// Each remedy applies once or a few times, which bounds the retries.
  std::optional<std::string> adapt(const Fault& fault, std::string_view body,
                                   std::optional<int64_t> sent_cap);

  std::set<std::string, std::less<>> omitted;
  std::string cap_field;                 ///< what Chat Completions calls the output limit
  std::optional<int64_t> largest_cap;    ///< that the server takes at all
  std::optional<int64_t> fitting_cap;    ///< that fits in the window beside the present prompt
  bool needs_reasoning_content = false;  ///< on every assistant message
  bool needs_short_call_ids = false;     ///< nine letters and digits
  bool needs_turn_after_tool = false;    ///< an assistant message between a tool's result and the user
  bool needs_signatures = false;         ///< on every call, as Gemini does
  bool needs_plain_schemas = false;      ///< only the most common keywords
  bool needs_open_schemas = false;  ///< a server's or plugin's tool has its schema only in its description
  bool is_on_cloud = false;         ///< which takes cache marks only on blocks
  bool is_on_vertex = false;        ///< which has the model in the path, and the tier in a header

 private:
  std::optional<std::string> adapt_schemas(const Fault& fault, std::string_view body);
  std::optional<std::string> adapt_shape(std::string_view words, std::string_view body);
  std::optional<std::string> omit_named_field(std::string_view words, std::string_view body);
};

}  // namespace zero::model
