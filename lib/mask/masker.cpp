#include "mask/masker.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mask/colours.hpp"
#include "mask/patterns.hpp"
#include "mask/pem.hpp"
#include "mask/registry.hpp"
#include "mask/secret_files.hpp"
#include "mask/sightings.hpp"
#include "mask/values.hpp"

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

size_t scan_as_it_is(const Registry& registry, const Input& input, size_t from, Spans& found) {
  constexpr size_t block = 32 * KiB;  // stays in the cache for all the passes, and bounds their lists
  while (from < input.text().size()) {
    const size_t end = std::min(input.text().size(), from + block);
    from = find_patterns(input, {from, registry.find(input, {from, end}, found)}, found);
    if (from < end) break;
  }
  return from;
}

/// As scan_as_it_is(), with `from`, `found` and the result in the positions of the original.
size_t scan_visible(const Registry& registry, const VisibleText& visible, bool finished, size_t from,
                    Spans& found) {
  Spans seen;
  for (const Span& span : found.in_order()) {
    const Span there{visible.from_original(span.begin), visible.from_original(span.end)};
    if (span.begin < from && there.begin < there.end) seen.add(there);
  }
  const size_t settled =
      scan_as_it_is(registry, {visible.text(), finished}, visible.from_original(from), seen);
  for (const Span& span : seen.in_order())
    found.add({visible.to_original(span.begin), visible.to_original(span.end - 1) + 1});
  return visible.to_original(settled);
}

/// How much of a stream's start no rule will look back at, once it is released up to `released`.
size_t needless_start(std::string_view held, size_t released) {
  constexpr size_t most_kept = 8 * KiB;
  if (held.find(escape_character) == npos) return released - std::min(released, Input::max_look_back);
  // No escape sequence spans lines, so they can be read from the start of any.
  const size_t earliest = released - std::min(released, most_kept);
  const size_t line = held.substr(0, earliest).rfind('\n') + 1;
  const VisibleText visible(held.substr(line), false, {removed_colour, added_colour});
  const size_t position = visible.from_original(released - line);
  const size_t start =
      position > Input::max_look_back ? visible.to_original(position - Input::max_look_back) : 0;
  return std::clamp(line + start, earliest, released);
}

}  // namespace

struct Masker::Shared {
  std::shared_ptr<Registry> owned;
  Registry& registry = *owned;
  Sightings sightings{registry};
};

Masker::Masker(const Masker* earlier)
    : shared_(new Shared{earlier ? earlier->shared_->owned : std::make_shared<Registry>()}),
      known_(new Masker(shared_)) {}
Masker::Masker(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}
Masker::~Masker() = default;

void Masker::add_secret(std::string_view value, std::string_view lead) {
  shared_->registry.add_credential(lead, value, Exposure::hidden);
}

void Masker::add_variable(std::string_view name, std::string_view value) {
  shared_->registry.add_variable(name, value);
}

void Masker::add_file(std::string_view file_name, std::string_view content, Exposure exposure) {
  constexpr size_t longest_value = 16 * KiB;
  Registry& registry = shared_->registry;
  for (const FileSecret& secret : secrets_in_file(file_name, content, exposure == Exposure::listed)) {
    for (const Credential& credential : secret.values) {
      if (credential.value.size() <= longest_value)
        registry.add_credential(credential.name, credential.value, exposure);
    }
    if (!secret.is_private_key || exposure == Exposure::readable) continue;
    for (const std::string& line : lines_of_key(secret.written)) registry.add_credential("", line, exposure);
  }
}

size_t Masker::knowledge() const {
  return shared_->registry.size();
}

Sightings& Masker::sightings() const {
  return shared_->sightings;
}

void Masker::prepare_for(std::string_view text) const {
  if (before_use && !text.empty()) before_use(may_hold_known_secret(text));
}

size_t Masker::scan(std::string_view text, bool finished, size_t from, Spans& found) const {
  const Registry& registry = shared_->registry;
  size_t settled = scan_as_it_is(registry, {text, finished}, from, found);
  if (text.find(escape_character) == npos) return settled;
  const auto scan_without = [&](std::initializer_list<std::string_view> colours) {
    settled = std::min(settled, scan_visible(registry, {text, finished, colours}, finished, from, found));
  };
  scan_without({});
  for (const std::string_view colour : {removed_colour, added_colour}) {
    if (contains(text, colour)) scan_without({colour});
  }
  // Endless escape sequences after the start of a secret must not be held without bound.
  constexpr size_t most_held = 256 * KiB;
  return std::max(settled, text.size() - std::min(text.size(), most_held));
}

std::vector<Span> Masker::find(std::string_view text) const {
  prepare_for(text);
  Spans found;
  scan(text, true, 0, found);
  return found.in_order();
}

std::string Masker::mask(std::string_view text) const {
  prepare_for(text);
  MaskingStream stream(*this);
  std::string shown = stream.release(text, scan(text, true, 0, stream.found_));
  for (size_t at = 0; known_ && (at = shown.find(stand_in_value, at)) != npos; ++at)
    sightings().add(sighting_in(shown, {at, at + stand_in_value.size()}, stand_in_value, Origin::elsewhere));
  return shown;
}

std::string MaskingStream::feed(std::string_view piece) {
  if (masker_.before_use && !piece.empty()) masker_.before_use(true);
  held_ += piece;
  const std::string_view whole = std::string_view(held_).substr(0, end_of_whole_characters(held_));
  const size_t settled = masker_.scan(whole, false, released_, found_);
  std::string out = release(held_, std::max(released_, utf8::head(whole, settled).size()));
  const size_t needless = needless_start(held_, released_);
  held_.erase(0, needless);
  found_.drop_front(needless);
  released_ -= needless;
  return out;
}

std::string MaskingStream::finish() {
  std::string out = release(held_, masker_.scan(held_, true, released_, found_));
  held_.clear();
  shown_.clear();
  found_ = {};
  released_ = 0;
  return out;
}

bool MaskingStream::holds_back() const {
  return released_ < held_.size();
}

/// A placeholder is emitted as soon as its secret starts, and later calls drop the rest of the secret.
std::string MaskingStream::release(std::string_view text, size_t end) {
  std::string out;
  out.reserve(end - released_);
  std::vector<std::pair<size_t, Span>> secrets;  // by where their masks are in `out`
  size_t copied = released_;
  for (const Span& span : found_.in_order()) {
    if (span.begin >= end) break;
    if (span.end <= released_) continue;
    if (span.begin >= released_) {
      secrets.emplace_back(out.append(text, copied, span.begin - copied).size(), span);
      out += placeholder;
    }
    out += colours_in(text, {std::max(span.begin, released_), std::min(span.end, end)}, span.end);
    copied = span.end;
  }
  if (copied < end) out.append(text, copied, end - copied);
  released_ = end;
  masked_ += secrets.size();
  if (!masker_.known_) return out;

  for (const auto& [at, span] : secrets) {
    Sighting sighting = sighting_in(out, {at, at + placeholder.size()},
                                    text.substr(span.begin, span.end - span.begin), origin_);
    if (at < Sighting::context_size) sighting.before.insert(0, shown_);
    masker_.sightings().add(std::move(sighting));
  }
  shown_ += utf8::tail(out, Sighting::context_size);
  shown_.erase(0, shown_.size() - std::min(shown_.size(), Sighting::context_size));
  return out;
}

}  // namespace zero::mask
