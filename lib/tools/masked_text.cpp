#include "tools/masked_text.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/sightings.hpp"

namespace zero::tools {

std::string MaskedText::show(std::string_view part) {
  if (part.empty()) return "";
  if (!secrets_) secrets_ = masker_.find(whole_);
  const size_t begin = part.data() - whole_.data();
  const size_t end = begin + part.size();
  std::vector<mask::Span> seen;
  std::string shown = masked({begin, end}, seen);
  for (const mask::Span& secret : seen) {
    if (recorded_.insert(secret.begin).second) record(secret, begin <= secret.begin && secret.end <= end);
  }
  return shown;
}

std::string MaskedText::masked(mask::Span part, std::vector<mask::Span>& seen) const {
  size_t next = part.begin;
  std::string shown;
  for (auto secret = std::ranges::upper_bound(secrets_.value(), next, {}, &mask::Span::end);
       secret != secrets_->end() && secret->begin < part.end; ++secret) {
    shown.append(whole_.substr(next, std::max(secret->begin, next) - next)).append(mask::placeholder);
    next = std::min(secret->end, part.end);
    seen.push_back(*secret);
  }
  return shown.append(whole_.substr(next, part.end - next));
}

void MaskedText::record(mask::Span secret, bool is_shown_whole) {
  constexpr size_t reach = 4 * mask::Sighting::context_size;  // masks are shorter than their secrets
  std::vector<mask::Span> neighbours;
  const std::string before = masked({secret.begin - std::min(secret.begin, reach), secret.begin}, neighbours);
  const std::string after = masked({secret.end, std::min(whole_.size(), secret.end + reach)}, neighbours);
  const std::string_view value = whole_.substr(secret.begin, secret.end - secret.begin);
  mask::Sighting sighting =
      mask::sighting_in(before + after, {before.size(), before.size()}, value, mask::Origin::file);
  if (!is_shown_whole) sighting.masks = std::max<size_t>(1, split(value, "\r\n").size());
  masker_.sightings().add(std::move(sighting));
}

}  // namespace zero::tools
