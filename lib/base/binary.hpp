#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace zero {

struct BinaryFormat {
  std::string_view name;    ///< such as "gzip data"
  std::string_view remedy;  ///< how to get text from it

  /// "SUBJECT is gzip data, not text in UTF-8; ..."
  std::string complaint_about(std::string_view subject) const;
};

/// What data that begins with `start` is, unless it is text that has at most some stray bytes.
std::optional<BinaryFormat> binary_format_of(std::string_view start);

/// Passes a stream on if it is text. If it is not, add() or finish() throws an Error with Exit::usage before
/// anything has been passed on.
class TextOnly {
 public:
  using Take = std::function<void(std::string_view)>;
  /// `name` is for the error message.
  TextOnly(std::string name, Take take) : name_(std::move(name)), take_(std::move(take)) {}

  void add(std::string_view bytes);
  void finish();

 private:
  std::string name_;
  Take take_;
  std::string start_;
  bool is_judged_ = false;
};

}  // namespace zero
