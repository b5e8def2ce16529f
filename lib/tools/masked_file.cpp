#include "tools/masked_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mask/stand_in.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {

MaskedFile::MaskedFile(std::string_view content, const mask::Masker& masker, Masks masks)
    : content_(content) {
  for (const mask::Span& secret : masks == Masks::none ? std::vector<mask::Span>() : masker.find(content)) {
    const size_t first = masks_.size();
    if (masks == Masks::by_line) {
      for (const Line& line : lines_of(content.substr(secret.begin, secret.end - secret.begin))) {
        const size_t begin = line.text.data() - content.data();
        if (!line.text.empty()) add_mask({begin, begin + line.text.size()});
      }
    } else {
      add_mask(secret);
    }
    if (masks_.size() > first)
      secrets_.push_back(
          {{masks_[first].shown.begin, masks_.back().shown.end}, secret, masks_.size() - first});
  }
  text_.append(content.substr(copied_));
}

void MaskedFile::add_mask(mask::Span original) {
  const size_t begin = text_.append(content_.substr(copied_, original.begin - copied_)).size();
  masks_.push_back({{begin, text_.append(mask::placeholder).size()}, original});
  copied_ = original.end;
}

size_t MaskedFile::to_original(size_t position) const {
  const auto next =
      std::ranges::lower_bound(masks_, position, {}, [](const Hidden& one) { return one.shown.begin; });
  if (next == masks_.begin()) return position;
  const Hidden& last = *std::prev(next);
  if (position < last.shown.end) throw Error("the text starts or ends inside a mask; take in all of it");
  return last.original.end + position - last.shown.end;
}

std::string_view MaskedFile::original(std::string_view part) const {
  if (part.empty()) return part;
  const size_t at = part.data() - text_.data();
  const size_t begin = to_original(at);
  return content_.substr(begin, to_original(at + part.size()) - begin);
}

mask::OwnMasks MaskedFile::own_masks(std::string_view replaced) const {
  const size_t begin = replaced.data() - text_.data();
  mask::OwnMasks own;
  const auto add = [&](mask::Span shown, std::string_view value, size_t masks) {
    const bool is_replaced = begin <= shown.begin && shown.end <= begin + replaced.size();
    if (!is_replaced && begin < shown.end && shown.begin < begin + replaced.size())
      throw Error("the change takes in only some lines of a masked key; take in all of them, or none");
    std::vector<mask::Sighting>& list = is_replaced ? own.replaced : own.others;
    list.push_back(mask::sighting_in(text_, shown, value, mask::Origin::file));
    list.back().masks = masks;
  };
  for (const auto& [shown, original, masks] : secrets_)
    add(shown, content_.substr(original.begin, original.end - original.begin), masks);
  for (const std::string_view literal : {mask::placeholder, mask::stand_in_value}) {
    for (size_t at = 0; (at = text_.find(literal, at)) != npos; at += literal.size()) {
      if (!std::ranges::binary_search(masks_, at, {}, [](const Hidden& one) { return one.shown.begin; }))
        add({at, at + literal.size()}, literal, 1);
    }
  }
  return own;
}

}  // namespace zero::tools
