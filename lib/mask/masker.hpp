#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mask/spans.hpp"

namespace zero::mask {

class Sightings;

/// Who can read a secret file. A value that is known both as hidden and as readable is hidden.
enum class Exposure {
  hidden,    ///< commands see a stand-in, and its values are never restored
  listed,    ///< hidden, and the user named it as secret
  readable,  ///< commands can read it anyway, so its values are masked but may be restored
};

/// Where a masked text came from. Only what a file or a command showed may be restored.
enum class Origin { file, command, elsewhere };

/// The registry of every secret that a run knows, and the one way to hide them. It does no I/O.
class Masker {
 public:
  /// With `earlier` the two know the same secrets from then on, but each has sightings of its own.
  explicit Masker(const Masker* earlier = nullptr);
  ~Masker();

  /// Is called before any text but an empty one is searched, so that the owner of the secret files can add
  /// their values only once they are needed. To mask something itself, it must use as_known().
  std::function<void(bool may_hold_secret)> before_use;
  /// A view of the same secrets that never calls `before_use` and records no sightings. It is for the model's
  /// own words, which can't hold a secret that it was never shown.
  const Masker& as_known() const { return known_ ? *known_ : *this; }

  /// A value that is known to be a credential, such as a provider's key. One that ordinary text may well hold
  /// is masked only after `lead`.
  void add_secret(std::string_view value, std::string_view lead = "");
  /// An environment variable or setting, which is a secret if its name or its form says so.
  void add_variable(std::string_view name, std::string_view value);
  /// The credential values in a secret file, such as .env or .netrc: those that its stand-in lacks.
  void add_file(std::string_view file_name, std::string_view content, Exposure exposure = Exposure::hidden);

  /// A number that grows whenever it learns a secret.
  size_t knowledge() const;

  /// Where the secrets in `text` are: in order, and not overlapping.
  std::vector<Span> find(std::string_view text) const;
  std::string mask(std::string_view text) const;

  /// What was masked so far. Masking adds to this record, and so may the holder of a const Masker.
  Sightings& sightings() const;

 private:
  friend class MaskingStream;
  struct Shared;

  explicit Masker(std::shared_ptr<Shared> shared);
  void prepare_for(std::string_view text) const;
  /// Adds the secrets that start at or after `from` to `found`. Returns how far that is settled, which is
  /// short of the end only if the text is not `finished`.
  size_t scan(std::string_view text, bool finished, size_t from, Spans& found) const;

  std::shared_ptr<Shared> shared_;
  std::unique_ptr<Masker> known_;  ///< null in that view itself
};

/// Masks text that arrives in pieces, holding back only what may be the start of a secret.
class MaskingStream {
 public:
  explicit MaskingStream(const Masker& masker, Origin origin = Origin::elsewhere)
      : masker_(masker), origin_(origin) {}

  /// The masked text that is safe to pass on so far.
  std::string feed(std::string_view piece);
  /// The rest. The stream can then be used for a new text.
  std::string finish();
  /// Whether the end of what was fed is kept back, as the possible start of a secret.
  bool holds_back() const;
  /// How many secrets were masked since the stream was made.
  size_t masked() const { return masked_; }

 private:
  friend class Masker;

  std::string release(std::string_view text, size_t end);

  const Masker& masker_;
  Origin origin_;
  std::string held_;     ///< starts with a little that was released, since rules look back
  size_t released_ = 0;  ///< in `held_`
  Spans found_;          ///< in `held_`
  std::string shown_;    ///< the end of what was passed on
  size_t masked_ = 0;
};

}  // namespace zero::mask
