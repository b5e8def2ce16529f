#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace zero {

/// An RE2 expression: matching takes time linear in the text, whatever the pattern.
class Regex {
 public:
  /// Throws an Error that says what is wrong with the pattern.
  explicit Regex(std::string_view pattern);
  Regex(Regex&&) noexcept;
  ~Regex();

  bool found_in(std::string_view text) const;
  /// The first match that starts at or after `from`, as a view into `text`.
  std::optional<std::string_view> find(std::string_view text, size_t from = 0) const;
  /// What the first group of the first match caught.
  std::optional<std::string_view> capture(std::string_view text) const;
  /// ASCII strings, of which lowercase() of every match holds at least one; empty if none are known.
  std::vector<std::string> required_strings() const;

 private:
  std::unique_ptr<re2::RE2> compiled_;
};

}  // namespace zero
