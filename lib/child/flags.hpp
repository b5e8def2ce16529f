#pragma once

#include <optional>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "protocol/effort.hpp"
#include "protocol/level.hpp"
#include "protocol/money.hpp"

namespace zero::child {

/// Builds the options of a `zero exec`. Each is one word, "--name=value", so no value can pass for a flag.
class Flags {
 public:
  /// `words` must have that form already.
  Flags(Strings words = {}) : words_(std::move(words)) {}

  Flags& add_switch(std::string_view name);
  /// Replaces any earlier value. An empty or absent value changes nothing.
  template <typename Value>
  Flags& set(std::string_view name, const Value& value) {
    if (const std::string text = text_of(value); !text.empty())
      remove(name).words_.push_back(concat("--", name, "=", text));
    return *this;
  }
  /// `names` has spaces between them.
  Flags& remove(std::string_view names);

  /// The value is empty for a switch.
  std::optional<std::string> get(std::string_view name) const;
  const Strings& words() const { return words_; }

 private:
  template <typename Value>
  static std::string text_of(const Value& value) {
    return concat(value);
  }
  template <typename Value>
  static std::string text_of(const std::optional<Value>& value) {
    return value ? text_of(*value) : "";
  }
  static std::string text_of(Level level) { return concat(name_of(level)); }
  static std::string text_of(Effort effort) { return concat(name_of(effort)); }
  static std::string text_of(Money money) { return money.shown(); }
  static std::string text_of(Duration duration) { return concat(duration.count(), "ms"); }

  Strings words_;
};

}  // namespace zero::child
