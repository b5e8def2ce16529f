#include "map/result.hpp"

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"

namespace zero::map {
namespace {

std::string text_or_null(std::string_view text) {
  return text.empty() ? "null" : json::dump(text);
}

/// JSON keeps its own spelling, since printing it anew would round long numbers and sort keys.
std::string json_or_text(std::string_view text) {
  if (json::parse_or_null(text).is_null() && trim(text) != "null") return text_or_null(text);
  std::string line;
  for (const std::string& part : split(utf8::without_bom(text), "\r\n")) line += trim(part);
  return line;
}

}  // namespace

std::string result_fields(std::string_view record, const child::RunSummary& run, bool answer_is_json,
                          const mask::Masker& masker) {
  const std::string input = masker.mask(record);
  const bool input_is_json = trim(input).starts_with('{') || trim(input).starts_with('[');
  // The run has masked its answer, but a reason may quote its stderr.
  return concat(R"("input":)", input_is_json ? json_or_text(input) : text_or_null(input), R"(,"exit":)",
                static_cast<int>(run.exit), R"(,"reason":)", text_or_null(masker.mask(run.reason)),
                R"(,"answer":)", answer_is_json ? json_or_text(run.answer) : text_or_null(run.answer),
                R"(,"session":)", text_or_null(run.session_id), R"(,"tokens":)", run.tokens.total(),
                R"(,"cost":)", run.cost ? run.cost->shown().substr(1) : "null");
}

}  // namespace zero::map
