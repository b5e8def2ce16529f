#include "mask/masker.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mask/patterns.hpp"
#include "mask/registry.hpp"
#include "mask/secret_files.hpp"

namespace zero::mask {
namespace {

/// Where the last character starts if more of its bytes are to come, or else the end.
size_t end_of_whole_characters(std::string_view text) {
  for (size_t size = 1; size <= 3 && size <= text.size(); ++size) {
    const unsigned char byte = text[text.size() - size];
    if (byte < 0x80) break;
    const size_t needed = byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : 2;
    if (byte >= 0xC0) return size < needed ? text.size() - size : text.size();
  }
  return text.size();
}

}  // namespace

Masker::Masker() : registry_(std::make_unique<Registry>()) {}
Masker::~Masker() = default;

void Masker::add_secret(std::string_view value) {
  registry_->add_credential("", value);
}

void Masker::add_variable(std::string_view name, std::string_view value) {
  registry_->add_variable(name, value);
}

void Masker::add_file(std::string_view file_name, std::string_view content) {
  learn_file(*registry_, file_name, content);
}

size_t Masker::scan(std::string_view text, bool finished, size_t from, Spans& found) const {
  constexpr size_t block = 32 * KiB;  // stays in the cache for all the passes, and bounds their lists
  const Input input(text, finished);
  while (from < text.size()) {
    const size_t end = std::min(text.size(), from + block);
    from = find_patterns(input, {from, registry_->find(input, {from, end}, found)}, found);
    if (from < end) break;
  }
  return from;
}

std::vector<Span> Masker::find(std::string_view text) const {
  Spans found;
  scan(text, true, 0, found);
  return found.in_order();
}

std::string Masker::mask(std::string_view text) const {
  std::string out;
  out.reserve(text.size());
  size_t copied = 0;
  for (const Span& span : find(text)) {
    out.append(text, copied, span.begin - copied).append(placeholder);
    copied = span.end;
  }
  out.append(text, copied);
  return out;
}

std::string Stream::feed(std::string_view piece) {
  held_ += piece;
  const std::string_view whole = std::string_view(held_).substr(0, end_of_whole_characters(held_));
  const size_t settled = masker_.scan(whole, false, released_, found_);
  std::string out = release(std::max(released_, utf8::head(whole, settled).size()));
  const size_t needless = released_ - std::min(released_, Input::max_look_back);
  held_.erase(0, needless);
  found_.drop_front(needless);
  released_ -= needless;
  return out;
}

std::string Stream::finish() {
  std::string out = release(masker_.scan(held_, true, released_, found_));
  held_.clear();
  found_ = {};
  released_ = 0;
  return out;
}

/// A placeholder goes out as soon as its secret starts; later calls drop what remains of the secret.
std::string Stream::release(size_t end) {
  std::string out;
  out.reserve(end - released_);
  size_t copied = released_;
  for (const Span& span : found_.in_order()) {
    if (span.begin >= end) break;
    if (span.begin >= released_) {
      out.append(held_, copied, span.begin - copied).append(placeholder);
      ++masked_;
    }
    copied = std::max(copied, span.end);
  }
  if (copied < end) out.append(held_, copied, end - copied);
  released_ = end;
  return out;
}

}  // namespace zero::mask
