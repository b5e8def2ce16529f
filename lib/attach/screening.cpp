#include "attach/screening.hpp"

#include <algorithm>
#include <span>

#include "agent/deferred.hpp"
#include "base/encoding.hpp"
#include "scan/marking.hpp"
#include "scan/scanner.hpp"
#include "scan/unicode.hpp"
#include "tools/spool.hpp"

namespace zero::attach {
namespace {

/// Whether a tool returns outsiders' text: those that use the network or are not ours, and tool_search.
bool returns_untrusted_text(const ToolSpec& tool) {
  return tool.effect == SideEffect::network || tool.effect == SideEffect::unknown ||
         tool.name == agent::search_tool_name;
}

/// `text` with its invisible characters spelt out. They could hide a secret from the masker by splitting it,
/// so on a line where they do, they are removed instead.
std::string revealed(std::string_view text, const mask::Masker& masker) {
  std::string shown = scan::with_invisible_shown(text);
  if (shown == text || masker.find(scan::without_invisible(text)).empty()) return shown;
  shown.clear();
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string joined = scan::without_invisible(line);
    shown += masker.find(joined).empty() ? scan::with_invisible_shown(line) : masker.mask(joined);
  }
  return shown;
}

class Screening : public Attachment {
 public:
  explicit Screening(const RunContext& run) : setup_(run.setup), plan_(run.plan), context_(run.context) {}

  void learn_tools(const std::vector<ToolSpec>& available) override {
    is_exposed_ = plan_.input.untrusted || plan_.had_untrusted_input || plan_.options.memory_file ||
                  std::ranges::any_of(available, returns_untrusted_text);
  }

  std::string briefing() const override { return is_exposed_ ? scan::untrusted_briefing() : ""; }

  /// A resumed session has the prompt that it began with, so that is where the canary is read.
  void emit(const Event& event) override {
    if (const auto* start = std::get_if<event::RunStarted>(&event))
      canary_ = scan::Canary(start->conversation.system());
  }

  void review_untrusted_input(std::string& input) override {
    try {
      const scan::Judgement judgement = admitted(input, scan::TextOrigin::user_input, "the input");
      input = scan::marked_untrusted(revealed(input, setup_.masker), judgement);
    } catch (const Error& error) {
      throw Error(Exit::usage, concat("the input was withheld, since ", error.what()));
    }
  }

  void before_call(const std::string& /*id*/, const ToolSpec& /*tool*/, Json& arguments) override {
    if (canary_.exists() && canary_.is_in(json::dump(arguments)))
      throw Refusal("the arguments hold the canary from the system prompt (canary_leaked)");
    files_before_call_ = context_.spool_files.size();
  }

  void after_call(const std::string& /*id*/, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override {
    if (!is_exposed_ && tool.name == agent::search_tool_name) return;  // it finds only our own tools
    if (!returns_untrusted_text(tool) && !reads_spooled_text(arguments, output)) return;
    const std::string source = "the result of " + tool.name;
    try {
      const scan::Judgement judgement = admitted(output.text, scan::TextOrigin::tool_output, source);
      output.text = scan::marked_untrusted(revealed_within_bounds(output), judgement);
    } catch (const Error& error) {
      setup_.warn(concat("withheld ", source, ", since ", error.what()));
      output.text = concat("The call ran, but its result is withheld, since ", error.what(), ".");
      output.failed = true;
      output.images.clear();
    }
    for (tools::SpoolFile& file : std::span(context_.spool_files).subspan(files_before_call_))
      file.is_untrusted = true;
  }

 private:
  /// Spelling out invisible characters can make a result four times as long.
  std::string revealed_within_bounds(ToolOutput& output) {
    std::string shown = revealed(output.text, setup_.masker);
    if (shown.size() <= std::max(context_.max_output, output.text.size() + KiB)) return shown;
    output.truncated = true;
    return tools::output_within_bounds(context_, shown).text;
  }

  /// Judges a text. Throws an Error with the reason if the model may not read it.
  scan::Judgement admitted(std::string_view text, scan::TextOrigin origin, std::string_view source) {
    scan::Judgement judgement = judged(text, origin);
    const std::string charge =
        concat("it ", judgement.grounds(), " (", judgement.reason, ", score ", judgement.score(), ")");
    if (judgement.verdict == scan::Verdict::block) throw Error(charge);
    if (judgement.verdict == scan::Verdict::warn)
      setup_.warn(concat(source, " may be a prompt injection: ", charge));
    return judgement;
  }

  scan::Judgement judged(std::string_view text, scan::TextOrigin origin) {
    if (!sidecar_) sidecar_ = configured_sidecar(setup_);
    scan::Scanner scanner(sidecar_.get());
    scanner.add(text);
    scan::Judgement judgement = scanner.finish(origin);
    const std::string& fault = judgement.signals.sidecar_fault;
    if (std::exchange(last_fault_, fault) != fault && !fault.empty()) setup_.warn(sidecar_warning(fault));
    return judgement;
  }

  /// A long untrusted text is spooled to a file, so what is read from that file is untrusted too.
  bool reads_spooled_text(const Json& arguments, const ToolOutput& output) const {
    const std::vector<tools::SpoolFile>& files = context_.spool_files;
    if (std::ranges::none_of(files, &tools::SpoolFile::is_untrusted)) return false;
    const std::string call = json::dump(arguments);
    const auto is_named = [&](const tools::SpoolFile& file) {
      return contains(call, file.path.filename().native()) ||
             contains(output.text, file.path.filename().native());
    };
    // A command can also read the session's input by a wildcard, with only its directory named.
    const bool names_none = std::ranges::none_of(files, is_named);
    return std::ranges::any_of(files, [&](const tools::SpoolFile& file) {
      const Path directory = file.path.parent_path();
      return file.is_untrusted &&
             (is_named(file) || (names_none && context_.workspace.input_directories().contains(directory) &&
                                 contains(call, directory.native())));
    });
  }

  const setup::Setup& setup_;
  const setup::Plan& plan_;
  tools::Context& context_;
  scan::Canary canary_;
  bool is_exposed_ = false;
  std::unique_ptr<scan::Sidecar> sidecar_;
  std::string last_fault_;
  size_t files_before_call_ = 0;
};

}  // namespace

std::unique_ptr<Attachment> attach_screening(const RunContext& run) {
  return std::make_unique<Screening>(run);
}

std::unique_ptr<scan::Sidecar> configured_sidecar(const setup::Setup& setup) {
  const std::string script = setup.settings.get<std::string>("scan.command").value_or("");
  if (script.empty()) return nullptr;
  const Path& data = setup.directories.data;
  const Path state = data / "scan" / concat("breaker-", sha256_hex(script).substr(0, 16), ".json");
  // Not in the workspace, where an interpreter would find modules that the agent wrote.
  const os::Program command{{"/bin/sh", "-c", script}, setup.environment_for_user_commands(), "/"};
  return std::make_unique<scan::Sidecar>(command, scan::CircuitBreaker(data.empty() ? Path() : state),
                                         setup.masker);
}

std::string sidecar_warning(std::string_view fault) {
  return concat("scan.command is unavailable, so only the built-in checks apply: ", fault);
}

}  // namespace zero::attach
