#include "mask/copied_masks.hpp"

#include <algorithm>
#include <set>

#include "mask/stand_in.hpp"
#include "mask/surroundings.hpp"

namespace zero::mask {
namespace {

using Meaning = CopiedMask::Meaning;

/// In rising order of preference, among sightings that agree equally well.
enum class SightingRank { earlier_run, shown, own_text, replaced };

struct MaskCandidate {
  const Sighting* sighting;
  MaskContext surroundings;
  SightingRank place;

  bool is_text() const {
    return sighting->origin == Origin::file && (sighting->value == placeholder || is_stand_in());
  }
  bool is_stand_in() const { return sighting->value == stand_in_value; }
};

class Tracer {
 public:
  Tracer(std::string_view text, Span range, const Sightings& shown, const OwnMasks& own)
      : text_(text), range_(range), shown_(shown) {
    for (const Sighting& sighting : own.replaced) add(sighting, SightingRank::replaced);
    for (const Sighting& sighting : own.others) add(sighting, SightingRank::shown);
    for (const Sighting& sighting : shown.all()) add(sighting, SightingRank::shown);
  }

  std::vector<CopiedMask> trace() && {
    constexpr std::string_view in_every_mask = "REDACTED";
    const std::string_view searched = text_.substr(0, range_.end);
    for (size_t at = range_.begin; (at = searched.find(in_every_mask, at)) != npos;) {
      const bool found = (at > range_.begin && trace_at(at - 1)) || trace_at(at);
      at = found ? masks_.back().span.end : at + 1;
    }
    settle_unmatched();
    return std::move(masks_);
  }

 private:
  void add(const Sighting& sighting, SightingRank place) {
    MaskCandidate& added =
        candidates_.emplace_back(MaskCandidate{&sighting, {sighting.before, sighting.after}, place});
    if (place == SightingRank::shown && added.is_text()) added.place = SightingRank::own_text;
    if (sighting.origin == Origin::elsewhere && sighting.value == placeholder)
      added.place = SightingRank::earlier_run;
    if (sighting.origin != Origin::elsewhere) readable_.insert(sighting.value);
  }

  bool trace_at(size_t at) {
    const std::string_view rest = text_.substr(at, range_.end - at);
    for (const auto& [mask, literal] :
         {std::pair{placeholder, literal_placeholder}, {stand_in_value, literal_stand_in}}) {
      if (rest.starts_with(literal)) {
        masks_.push_back({{at, at + literal.size()}, Meaning::spelt_out, std::string(mask)});
        return true;
      }
      if (rest.starts_with(mask)) {
        trace_mask({at, at + mask.size()}, mask);
        return true;
      }
    }
    return false;
  }

  /// Where the mask at `span` ends, and where each one does that follows it alone on the next line.
  std::vector<size_t> ends_of_run(Span span) const {
    constexpr size_t longest_run = 1000;
    std::vector<size_t> ends{span.end};
    while (ends.size() < longest_run) {
      const size_t next = text_.find_first_not_of(" \t\r\n", ends.back());
      if (next == npos || next + placeholder.size() > range_.end ||
          !text_.substr(next).starts_with(placeholder) ||
          !contains(text_.substr(ends.back(), next - ends.back()), "\n")) {
        break;
      }
      ends.push_back(next + placeholder.size());
    }
    return ends;
  }

  void trace_mask(Span span, std::string_view mask) {
    const std::vector<size_t> ends = ends_of_run(span);
    const MaskContext around(text_.substr(0, span.begin), text_.substr(span.end));
    const MaskCandidate* best = nullptr;
    std::pair<std::array<size_t, 4>, SightingRank> best_rank;
    bool is_tied = false;
    for (const MaskCandidate& candidate : candidates_) {
      if (candidate.is_stand_in() != (mask == stand_in_value)) continue;
      const size_t needed = candidate.sighting->masks;
      const size_t taken = std::min(needed, ends.size());
      std::optional<ContextMatch> agreement =
          taken == 1 ? around.agreement_with(candidate.surroundings)
                     : MaskContext(text_.substr(0, span.begin), text_.substr(ends[taken - 1]))
                           .agreement_with(candidate.surroundings);
      if (!agreement) continue;
      agreement->masks = 2 * taken + (taken == needed ? 1 : 0);
      const std::pair rank{agreement->rank(), candidate.place};
      if (best && rank == best_rank) is_tied |= best->sighting->value != candidate.sighting->value;
      if (best && rank <= best_rank) continue;
      best = &candidate;
      best_rank = rank;
      is_tied = false;
    }
    if (!best) {
      unmatched_.emplace_back(masks_.size(), around.assigns_credential());
      masks_.push_back({span, Meaning::text, std::string(mask)});
    } else if (is_tied || best->sighting->masks > ends.size()) {
      masks_.push_back({span, is_tied ? Meaning::ambiguous : Meaning::partial});
    } else {
      masks_.push_back(copy_of(*best, {span.begin, ends[best->sighting->masks - 1]}));
    }
  }

  CopiedMask copy_of(const MaskCandidate& candidate, Span span) {
    const Sighting& sighting = *candidate.sighting;
    used_.insert(sighting.value);
    if (candidate.is_text()) return {span, Meaning::text, sighting.value};
    if (candidate.place == SightingRank::earlier_run) return {span, Meaning::ambiguous};
    if (!readable_.contains(sighting.value) || shown_.is_hidden(sighting)) return {span, Meaning::hidden};
    return {span, candidate.place == SightingRank::replaced ? Meaning::kept : Meaning::copied,
            sighting.value};
  }

  void settle_unmatched() {
    // If one mask is new and one is gone, the edit has changed the words around it.
    std::vector<const MaskCandidate*> gone;
    for (const MaskCandidate& candidate : candidates_) {
      if (candidate.place == SightingRank::replaced && !used_.contains(candidate.sighting->value))
        gone.push_back(&candidate);
    }
    if (unmatched_.size() == 1 && gone.size() == 1 && gone[0]->sighting->masks == 1) {
      CopiedMask& mask = masks_[unmatched_[0].first];
      if (gone[0]->is_stand_in() == (mask.value == stand_in_value)) {
        mask = copy_of(*gone[0], mask.span);
        return;
      }
    }
    // `TOKEN = "[REDACTED]"` is more likely a secret under a new name than text, if any secret was shown.
    const bool saw_secret = std::ranges::any_of(candidates_, [](const MaskCandidate& candidate) {
      return !candidate.is_text() && !candidate.is_stand_in();
    });
    for (const auto& [index, assigns_credential] : unmatched_) {
      if (saw_secret && assigns_credential && masks_[index].value == placeholder)
        masks_[index] = {masks_[index].span, Meaning::ambiguous};
    }
  }

  std::string_view text_;
  Span range_;
  const Sightings& shown_;
  std::vector<MaskCandidate> candidates_;
  std::set<std::string_view> readable_;  ///< the values that a file or a command showed
  std::set<std::string_view> used_;
  std::vector<CopiedMask> masks_;
  std::vector<std::pair<size_t, bool>> unmatched_;  ///< in `masks_`, and whether it is given to a credential
};

}  // namespace

bool has_masks(std::string_view text) {
  return contains(text, placeholder) || contains(text, literal_placeholder) || contains(text, stand_in_value);
}

std::vector<CopiedMask> copied_masks(std::string_view text, Span range, const Sightings& shown,
                                     const OwnMasks& own) {
  return Tracer(text, range, shown, own).trace();
}

}  // namespace zero::mask
