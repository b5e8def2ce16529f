#pragma once

#include <catch2/catch.hpp>

#include "support/scratch.hpp"

namespace zero::test {

using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;

/// Matches a Result by its status, and shows what the program printed when it fails.
class Exits : public Catch::MatcherBase<Result> {
 public:
  explicit Exits(int status) : status_(status) {}
  bool match(const Result& result) const override { return result.status == status_; }
  std::string describe() const override { return concat("exits ", status_); }

 private:
  int status_;
};

}  // namespace zero::test

template <>
struct Catch::StringMaker<zero::test::Result> {
  static std::string convert(const zero::test::Result& result) {
    return zero::concat("status ", result.status, "\nstdout: ", result.out.substr(0, 2000),
                        "\nstderr: ", result.err.substr(0, 4000), "\n");
  }
};
