#include "tools/unmask.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "mask/stand_in.hpp"
#include "mask/surroundings.hpp"
#include "protocol/refusal.hpp"

namespace zero::tools {
namespace {

using Meaning = mask::CopiedMask::Meaning;

/// Quotes only the model's own text.
Refusal refusal_of(std::string_view text, const mask::CopiedMask& copy) {
  const bool is_stand_in = text.substr(copy.span.begin).starts_with(mask::stand_in_value);
  const std::string_view before = text.substr(0, copy.span.begin);
  const std::string_view lead = utf8::tail(before.substr(before.rfind('\n') + 1), 40);
  const std::string_view why =
      copy.meaning == Meaning::hidden ? "stands for a secret that can't be copied; leave that line as it is "
                                        "and edit around it, or refer to the secret by its variable"
      : copy.meaning == Meaning::partial
          ? "stands for only some lines of a key; copy all its lines, or copy them with a command such as sed"
          : "can't be traced to one secret; read its source again and copy it with the lines around it, or "
            "copy them with a command such as sed";
  return Refusal(concat("nothing was written: '",
                        trim(concat(lead, is_stand_in ? mask::stand_in_value : mask::placeholder)), "' ", why,
                        ". If you mean the text itself, write ",
                        is_stand_in ? mask::literal_stand_in : mask::literal_placeholder));
}

bool has_run_of_masks(std::string_view text) {
  return contains(replace_all(text, "\r", ""), concat(mask::placeholder, "\n", mask::placeholder));
}

}  // namespace

std::string with_values(std::string_view text, mask::Span range, const std::vector<mask::CopiedMask>& masks,
                        const mask::Masker& masker) {
  std::string out;
  size_t copied = range.begin;
  for (const mask::CopiedMask& copy : masks) {
    if (copy.value.empty()) throw refusal_of(text, copy);
    out.append(text.substr(copied, copy.span.begin - copied)).append(copy.value);
    copied = copy.span.end;
    if (copy.meaning != Meaning::kept && copy.meaning != Meaning::copied) continue;
    const std::string_view before = utf8::tail(text.substr(0, copy.span.begin), mask::Sighting::context_size);
    masker.sightings().keep_masked(mask::MaskContext::name_before(before), copy.value);
  }
  return out.append(text.substr(copied, range.end - copied));
}

std::string Unmasker::edited(std::string_view content, std::string_view sought, std::string_view written,
                             const Edit& edit) {
  using Masks = MaskedFile::Masks;
  if (!mask::has_masks(sought) && !mask::has_masks(written)) return edit(content, {});
  // The model knows a secret that it wrote itself, and may look for it as it is.
  if (!masker_.as_known().find(sought).empty()) return edited_as({content, masker_, Masks::none}, edit);
  // One mask may be a whole key as a command showed it, or one line of it as read_file did.
  const bool is_by_line = has_run_of_masks(sought) || has_run_of_masks(written);
  const MaskedFile likely(content, masker_, is_by_line ? Masks::by_line : Masks::by_secret);
  try {
    return edited_as(likely, edit);
  } catch (const Refusal&) {
    throw;
  } catch (const Error&) {
    const MaskedFile other(content, masker_, is_by_line ? Masks::by_secret : Masks::by_line);
    if (other.text() == likely.text()) throw;
    return edited_as(other, edit);
  }
}

std::string Unmasker::replaced(std::string_view content, std::string_view written) {
  return edited(content, "", written,
                [&](std::string_view shown, const View& view) { return view.restored(shown, written); });
}

std::string Unmasker::edited_as(const MaskedFile& file, const Edit& edit) {
  return edit(file.text(), {[&](std::string_view part) { return file.original(part); },
                            [&](std::string_view replaced, std::string_view written) {
                              return restored(file, replaced, written);
                            }});
}

std::string Unmasker::restored(const MaskedFile& file, std::string_view replaced, std::string_view written) {
  if (!mask::has_masks(written)) return std::string(written);
  const size_t at = replaced.data() - file.text().data();
  const std::string_view before = utf8::tail(file.text().substr(0, at), mask::Sighting::context_size);
  const std::string text =
      concat(before, written, file.text().substr(at + replaced.size(), mask::Sighting::context_size));
  const mask::Span range{before.size(), before.size() + written.size()};
  std::vector<mask::CopiedMask> masks =
      mask::copied_masks(text, range, masker_.sightings(), file.own_masks(replaced));
  // A file that has the literal spelling already is about that spelling, and keeps it.
  std::erase_if(masks, [&](const mask::CopiedMask& copy) {
    return copy.meaning == Meaning::spelt_out &&
           contains(file.text(),
                    std::string_view(text).substr(copy.span.begin, copy.span.end - copy.span.begin));
  });
  copied_ += std::ranges::count(masks, Meaning::copied, &mask::CopiedMask::meaning);
  has_literals_ |= std::ranges::count(masks, Meaning::spelt_out, &mask::CopiedMask::meaning) > 0;
  return with_values(text, range, masks, masker_);
}

}  // namespace zero::tools
