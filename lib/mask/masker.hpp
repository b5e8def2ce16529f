#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mask/spans.hpp"

namespace zero::mask {

class Registry;

/// The registry of every secret that a run knows, and the one way to hide them. Pure: it does no I/O.
class Masker {
 public:
  Masker();
  ~Masker();

  /// A value that is known to be a credential, such as a provider's key.
  void add_secret(std::string_view value);
  /// An environment variable or setting, which is a secret if its name says so.
  void add_variable(std::string_view name, std::string_view value);
  /// The credential values in a secret file, such as .env or .netrc.
  void add_file(std::string_view file_name, std::string_view content);

  /// Where the secrets in `text` are: in order, and not overlapping.
  std::vector<Span> find(std::string_view text) const;
  std::string mask(std::string_view text) const;

 private:
  friend class Stream;

  /// Adds the secrets that start at or after `from` to `found`. Returns how far that is settled, which is
  /// short of the end only if the text is not `finished`.
  size_t scan(std::string_view text, bool finished, size_t from, Spans& found) const;

  std::unique_ptr<Registry> registry_;
};

/// Masks text that arrives in pieces, holding back only what may be the start of a secret.
class Stream {
 public:
  explicit Stream(const Masker& masker) : masker_(masker) {}

  /// The masked text that is safe to pass on so far.
  std::string feed(std::string_view piece);
  /// The rest. The stream can then be used for a new text.
  std::string finish();
  /// How many secrets were masked since the stream was made.
  size_t masked() const { return masked_; }

 private:
  std::string release(size_t end);

  const Masker& masker_;
  std::string held_;     ///< starts with a little that was released, since rules look back
  size_t released_ = 0;  ///< in `held_`
  Spans found_;          ///< in `held_`
  size_t masked_ = 0;
};

}  // namespace zero::mask
