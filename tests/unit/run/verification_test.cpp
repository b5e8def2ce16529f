#include "run/verification.hpp"

#include "support/check.hpp"

namespace zero::run {
namespace {

bool is_named(const std::string& path, std::string_view command = "make test") {
  return !tests_among({{path}}, command).empty();
}

TEST_CASE("tests and build scripts are told from the code that they check", "[status]") {
  for (const char* path :
       {"token_test.go", "test_io.py", "src/a.test.ts", "lib/a_spec.rb", "src/FooTest.java",
        "tests/data/key.pem", "sub/conftest.py", "Makefile", "package.json", "Cargo.toml"}) {
    INFO(path);
    CHECK(is_named(path));
  }
  for (const char* path : {"token.go", "src/latest.py", "contest/main.c", "attestation.rs", "README.md",
                           "tests/__pycache__/a.pyc"}) {
    INFO(path);
    CHECK_FALSE(is_named(path));
  }
}

TEST_CASE("a script that --verify runs is a test, and a file that it reads is not", "[status]") {
  CHECK(is_named("ci/go", "cd . && CI=1 ./ci/go --fast"));
  CHECK(is_named("check.py", "make; python3 -u check.py out.txt"));
  CHECK_FALSE(is_named("out.txt", "make; python3 -u check.py out.txt"));
  CHECK_FALSE(is_named("notes", "grep -q fixed notes"));
}

}  // namespace
}  // namespace zero::run
