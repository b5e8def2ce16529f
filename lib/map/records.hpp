#pragma once

#include "base/json_parts.hpp"
#include "map/lines.hpp"

namespace zero::map {

/// Cuts input that arrives in pieces into records.
class Records {
 public:
  virtual ~Records() = default;
  /// An empty piece is the end of the input.
  virtual void feed(std::string_view bytes) = 0;
  /// Nothing until more is fed, or ever again if all was fed. Bad input is a bad_line().
  virtual std::optional<std::string> next() = 0;
};

/// A record is a line that is not blank, or a JSON value that is spread over lines as jq prints it.
class LineRecords : public Records {
 public:
  explicit LineRecords(bool are_json = false) : are_json_(are_json) {}

  void feed(std::string_view bytes) override { lines_.feed(bytes); }
  std::optional<std::string> next() override;

 private:
  std::optional<std::string> add_to_spread(std::string_view line);

  bool are_json_;
  Lines lines_;
  std::string spread_;  ///< the lines so far of a value that is spread
  size_t spread_start_ = 0;
};

/// A record is an element of one JSON array, however that is laid out. A string stands for its text.
class ArrayRecords : public Records {
 public:
  void feed(std::string_view bytes) override;
  std::optional<std::string> next() override;
  bool has_opened() const { return place_ > Place::before; }

 private:
  enum class Place { at_start, before, at_first, inside, after };

  std::string_view rest() const { return std::string_view(bytes_).substr(taken_); }
  void pass(size_t size);
  bool skip_space();
  std::optional<std::string> take_element();

  std::string bytes_;
  size_t taken_ = 0;
  size_t searched_ = 0;  ///< of the rest
  size_t line_ = 1;
  json::ValueEnd end_;
  Place place_ = Place::at_start;
  bool is_all_fed_ = false;
};

}  // namespace zero::map
