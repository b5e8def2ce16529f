#include <algorithm>

#include "base/regex.hpp"
#include "credential/gateway_token.hpp"
#include "os/file.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

using credential::CredentialSource;

TEST_CASE("the order of the table decides, and a command runs once and only if it is reached",
          "[credential]") {
  const os::Environment environment(os::Environment::Variables{{"A", "from a variable"}});
  size_t runs = 0;
  const credential::Readers readers{environment, [](const Path&) { return "A=from a file"; },
                                    [&](const std::string&) { return ++runs, "from a command"; }};
  credential::Table table{{CredentialSource::Kind::command, "a command", "x", {"A"}},
                          {CredentialSource::Kind::env_file, "a file", "x", {"A"}},
                          {CredentialSource::Kind::variable, "a variable", "A"}};
  do {
    runs = 0;
    const credential::Resolution finding = walk(table, readers);
    CHECK(finding.winner()->value == "from " + table.front().label);
    CHECK(runs == (table.front().kind == CredentialSource::Kind::command ? 1 : 0));
    CHECK(finding.secrets().size() == 2 + runs);
  } while (std::ranges::next_permutation(table, {}, &CredentialSource::label).found);
}

/// Naming a source in a message is no reading of it.
bool reads_credential_source(std::string_view line) {
  static const Regex reading(
      R"re(\bgetenv\(([^"]|"[^T]|"T[^Z])|\benviron\[|dotenv::parse|host_readers\([^)]*\)\.|)re"
      R"re(get(<[^(]*>)?\([^)]*(TOKEN|API_KEY|AG2_|CLAUDE_CONFIG|CREDENTIALS_DIR|REMOTE_TASK_URL|credential::\w+_variable|)re"
      R"re(token_variable|"apiKey(Command)?"|tokenCommand|key_sources)|read\w*\(.*(credentials\.env|gateway\.env|stored_\w+_file))re");
  return reading.found_in(line);
}

TEST_CASE("no code but lib/credential reads a source of credentials", "[credential]") {
  for (const char* planted :
       {R"(environment.get("REMOTE_TASK_TOKEN"))", R"(getenv("X"))",
        "env.get(credential::token_file_variable)", R"(environment.get(prefix + "_API_KEY"))",
        R"(settings.get<std::string>("gateway.tokenCommand"))",
        R"(os::read_small_file(directory / "credentials.env", MiB))", "dotenv::parse(text)"}) {
    CHECK(reads_credential_source(planted));
  }
  // These are handed their text, or make the Environment that all others are handed.
  const Strings exempt{"lib/credential/", "lib/mask/secret_files.cpp", "lib/os/environment.cpp"};
  size_t files = 0;
  Strings readings;
  for (const char* top : {"cmd", "lib"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_directory() / top)) {
      const std::string name = entry.path().lexically_relative(source_directory());
      if (!entry.is_regular_file() ||
          std::ranges::any_of(exempt, [&](const std::string& one) { return name.starts_with(one); }))
        continue;
      ++files;
      for (const std::string& line : split(os::read_named_input(entry.path(), MiB), "\n")) {
        if (reads_credential_source(line)) readings.push_back(concat(name, ": ", line));
      }
    }
  }
  CHECK(files > 100);
  CHECK_THAT(readings, Catch::Equals(Strings()));
}

}  // namespace
}  // namespace zero::test
