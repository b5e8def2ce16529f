#include "support/scratch.hpp"

#include <fstream>

#include "base/error.hpp"
#include "os/file.hpp"
#include "support/paths.hpp"

namespace zero::test {

Scratch::Scratch() {
  for (const Path& directory : {home, work, tmp, root / "bin"}) std::filesystem::create_directory(directory);
  std::filesystem::create_symlink(zero_binary(), root / "bin/zero");
  environment.set("HOME", home);
  environment.set("TMPDIR", tmp);
  environment.set("PATH", concat(root / "bin", ":", system_path));
  // A sanitizer's default status is 1, which a test might be expecting.
  // Listing globals and leaks is three quarters of a short run, so those are checked in the unit tests alone.
  if (sanitized)
    environment.set("ASAN_OPTIONS",
                    concat(sanitizer_options, ":exitcode=99:report_globals=0:detect_leaks=0"));
}

void Scratch::write(const Path& path, std::string_view content) const {
  std::filesystem::create_directories((work / path).parent_path());
  std::ofstream file(work / path, std::ios::binary);
  if (!(file << content << std::flush)) throw Error(concat("cannot write ", path));
}

std::string Scratch::read(const Path& path) const {
  return os::read_named_input(work / path, GiB);
}

bool Scratch::exists(const Path& path) const {
  return std::filesystem::exists(std::filesystem::symlink_status(work / path));
}

Result run_to_end(const os::Program& to_run, std::string_view input) {
  Result result{};
  const std::optional<int> status =
      os::run(to_run, {.input = input,
                       .on_output = [&](std::string_view text) { result.out += text; },
                       .on_error = [&](std::string_view text) { result.err += text; },
                       .deadline = os::Deadline::after(2min)});
  if (!status) throw Error(concat("hung: ", join(to_run.arguments, " "), "\n", result.err));
  result.status = *status;
  return result;
}

Result Scratch::run(Strings arguments, std::string_view input) const {
  return run_to_end(command(std::move(arguments)), input);
}

Result Scratch::zero(Strings arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), "zero");
  return run(std::move(arguments), input);
}

Result Scratch::shell(const std::string& script) const {
  return run({"bash", "-o", "pipefail", "-c", script});
}

}  // namespace zero::test
