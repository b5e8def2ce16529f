#include "base/ecma_regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {
namespace {

std::string pcre2_complaint(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

std::shared_ptr<pcre2_code> compiled_by_pcre2(std::string_view pattern) {
  const std::shared_ptr<pcre2_compile_context> context(pcre2_compile_context_create(nullptr),
                                                       pcre2_compile_context_free);
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  constexpr uint32_t as_in_javascript =
      PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF;
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                   as_in_javascript | PCRE2_AUTO_CALLOUT | PCRE2_NO_AUTO_POSSESS, &error,
                                   &offset, context.get());
  if (!code) throw Error(concat("bad pattern: ", pcre2_complaint(error)));
  return {code, pcre2_code_free};
}

/// PCRE2's own limit starts anew at each position in the text, so the steps are counted here.
int count_step(pcre2_callout_block* /*step*/, void* steps_left) {
  return --*static_cast<int64_t*>(steps_left) < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

}  // namespace

EcmaRegex::EcmaRegex(std::string_view pattern) {
  try {
    linear_.emplace(pattern);
  } catch (const Error&) {
    backtracking_ = compiled_by_pcre2(pattern);
  }
}

bool EcmaRegex::found_in(std::string_view text) const {
  if (linear_) return linear_->found_in(text);
  const std::shared_ptr<pcre2_match_context> context(pcre2_match_context_create(nullptr),
                                                     pcre2_match_context_free);
  const std::shared_ptr<pcre2_match_data> match(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  auto steps_left = static_cast<int64_t>(1'000'000 + 100 * text.size());
  pcre2_set_callout(context.get(), count_step, &steps_left);
  pcre2_set_heap_limit(context.get(), 64 * MiB / KiB);
  const int result =
      pcre2_match(backtracking_.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()),
                  text.size(), 0, 0, match.get(), context.get());
  if (result < PCRE2_ERROR_NOMATCH)
    throw PatternTooCostly("a pattern could not be checked: " + pcre2_complaint(result));
  return result != PCRE2_ERROR_NOMATCH;
}

}  // namespace zero
