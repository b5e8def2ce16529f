#include "tools/masked_text.hpp"

#include <algorithm>

namespace zero::tools {

std::string MaskedText::show(std::string_view part) {
  if (part.empty()) return "";
  if (!secrets_) secrets_ = masker_.find(whole_);
  size_t next = part.data() - whole_.data();
  const size_t end = next + part.size();
  std::string shown;
  for (auto secret = std::ranges::upper_bound(*secrets_, next, {}, &mask::Span::end);
       secret != secrets_->end() && secret->begin < end; ++secret) {
    shown.append(whole_.substr(next, std::max(secret->begin, next) - next)).append(mask::placeholder);
    next = std::min(secret->end, end);
  }
  return shown.append(whole_.substr(next, end - next));
}

}  // namespace zero::tools
