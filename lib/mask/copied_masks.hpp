#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mask/sightings.hpp"

namespace zero::mask {

/// How the model spells a mask that it means as text, where it would otherwise be taken for a copy.
constexpr std::string_view literal_placeholder = "[REDACTED:literal]";
constexpr std::string_view literal_stand_in = "REDACTED_BY_ZERO:literal";

/// Whether `text` holds a placeholder or a stand-in, in either spelling.
bool has_masks(std::string_view text);

/// What a mask in the model's text stands for.
struct CopiedMask {
  enum class Meaning {
    text,       ///< nothing that was shown is like it
    spelt_out,  ///< it has one of the literal spellings
    kept,       ///< a value in the text that it replaces
    copied,     ///< a value from another readable place
    hidden,     ///< a value that is never restored
    ambiguous,  ///< one of several values, or perhaps none
    partial,    ///< some of the lines of a private key
  };

  Span span;
  Meaning meaning;
  std::string value;  ///< what to write there; empty for the last three meanings
};

/// The masks in the file that is being changed. One that stands there as text has itself as its value.
struct OwnMasks {
  std::vector<Sighting> replaced;  ///< in the part that the new text replaces
  std::vector<Sighting> others;
};

/// Finds the masks in the part `range` of `text`, and traces each by the text around it to one that was
/// shown.
std::vector<CopiedMask> copied_masks(std::string_view text, Span range, const Sightings& shown,
                                     const OwnMasks& own = {});

}  // namespace zero::mask
