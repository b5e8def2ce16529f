#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include <csignal>
#include <iostream>

#include "support/skip.hpp"

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  const int status = Catch::Session().run(argc, argv);
  for (const std::string& reason : zero::test::skipped()) std::cout << "SKIPPED " << reason << '\n';
  return status;
}
