#include <nlohmann/json.hpp>

#include <csignal>

#include "attach/screening.hpp"
#include "base/binary.hpp"
#include "base/utf8.hpp"
#include "command.hpp"
#include "inspection.hpp"
#include "operand_input.hpp"
#include "os/stdio.hpp"
#include "scan/cleaning.hpp"
#include "scan/scanner.hpp"
#include "scan/server.hpp"

namespace zero::cmd {
namespace {

constexpr size_t max_cleaned_size = 64 * MiB;
constexpr size_t max_name_cells = 4 * KiB;

constexpr Option scan_options[]{
    {"json", 0, "", "print a line of JSON for each input"},
    {"clean", 0, "FORM",
     "print the input as a model would get it, not a verdict\ntext: loses nothing; invisible characters are "
     "spelt out\n"
     "html: a web page, without what it hides\npage: the same, as Markdown",
     "text html page"},
    {"serve", 0, "", "be a classifier sidecar: answer JSON lines on stdin"},
};

/// Compressed text would pass for safe, so what is not text is refused.
void read_text(const std::string& path, const os::OutputHandler& take) {
  TextOnly text(path == "-" ? "stdin" : path, take);
  read_operand(path, [&](std::string_view piece) { text.add(piece); });
  text.finish();
}

scan::Judgement judge_input(const std::string& path, const mask::Masker& masker, scan::Sidecar* sidecar) {
  scan::Scanner scanner(sidecar);
  mask::MaskingStream masking(masker);
  read_text(path, [&](std::string_view piece) { scanner.add(masking.feed(piece)); });
  scanner.add(masking.finish());
  return scanner.finish(scan::TextOrigin::tool_output);
}

std::string as_json(const scan::Judgement& judgement, const std::string& path) {
  Json report = judgement.to_json();
  if (path != "-") report["file"] = path;
  return json::dump(report) + '\n';
}

std::string as_text(const scan::Judgement& judgement, const std::string& path) {
  std::string text = concat(path == "-" ? "" : utf8::one_line(path, max_name_cells) + ": ",
                            name_of(judgement.verdict), " ", judgement.score(), "\n");
  if (judgement.verdict == scan::Verdict::safe) return text;
  for (const scan::Finding& finding : judgement.signals.built_in.findings)
    text += concat("  ", description_of(finding.tactic), ": \"", finding.words, "\"\n");
  if (judgement.classifier_objects()) text += concat("  ", scan::classifiers_objection, "\n");
  return text;
}

Exit screen(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const setup::Setup& setup = inspection.setup();
  const std::unique_ptr<scan::Sidecar> sidecar = attach::configured_sidecar(setup);
  std::string last_fault;
  Exit exit = Exit::done;
  for (const std::string& path : inputs_of(arguments)) {
    const scan::Judgement judgement = judge_input(path, setup.masker, sidecar.get());
    const std::string& fault = judgement.signals.sidecar_fault;
    if (std::exchange(last_fault, fault) != fault && !fault.empty())
      setup.warn(attach::sidecar_warning(fault));
    os::print(arguments.has("json") ? as_json(judgement, path) : as_text(judgement, path));
    if (judgement.verdict >= scan::Verdict::warn) exit = Exit::failure;
  }
  return exit;
}

Exit clean(const Arguments& arguments, scan::TextFormat form) {
  for (const std::string& path : inputs_of(arguments)) {
    std::string text;
    read_text(path, [&](std::string_view piece) {
      if ((text += piece).size() > max_cleaned_size)
        throw Error(Exit::usage, concat("--clean takes at most ", max_cleaned_size / MiB, " MiB"));
    });
    os::print(scan::cleaned(text, form));
  }
  return Exit::done;
}

/// The protocol counts these signals as a normal end.
Exit serve() {
  try {
    scan::serve();
  } catch (const Stop& stop) {
    if (stop.exit() != exit_for_signal(SIGTERM) && stop.exit() != exit_for_signal(SIGINT)) throw;
  }
  return Exit::done;
}

Exit scan_inputs(const Arguments& arguments, const os::Environment& environment) {
  if (arguments.has("json") + arguments.has("clean") + arguments.has("serve") > 1)
    throw Error(Exit::usage, "give only one of --json, --clean and --serve");
  if (arguments.has("serve") && !arguments.operands().empty())
    throw Error(Exit::usage, "--serve reads stdin, and takes no file");
  if (arguments.has("serve")) return serve();
  const std::optional<scan::TextFormat> form =
      arguments.parsed("clean", scan::parse_form, "text, html or page");
  return form ? clean(arguments, *form) : screen(arguments, environment);
}

}  // namespace

extern const Command scan_command{
    .name = "scan",
    .summary = "screen text for instructions aimed at an agent",
    .syntax =
        {.usage = "scan [--json] [FILE...]\nscan --clean FORM [FILE...]\nscan --serve",
         .description =
             R"(Scores each file, or stdin, for prompt injection, as zero exec scores web pages and MCP results,
and prints safe, log_only, warn or block. The config key scan.command adds a classifier.
This is a heuristic; the sandbox is the boundary.

Exit status: 0 safe or log_only, 1 warn or block, 2 wrong usage or not text, 3 bad config.)",
         .options = scan_options,
         .examples = R"(zero scan < ticket.txt && zero exec --untrusted-input "triage this" < ticket.txt
zero scan --json docs/*.md | jq -r 'select(.verdict != "safe") | .file'
curl -s https://example.org/ | zero scan --clean page)",
         .operands = any_files},
    .run = scan_inputs,
};

}  // namespace zero::cmd
