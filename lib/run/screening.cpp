#include "run/screening.hpp"

#include <algorithm>
#include <set>

#include "agent/deferred.hpp"
#include "base/encoding.hpp"
#include "base/regex.hpp"
#include "run/task.hpp"
#include "scan/cleaning.hpp"
#include "scan/marking.hpp"
#include "scan/scanner.hpp"

namespace zero::run {
namespace {

constexpr std::string_view strangers_task =
    "This task is not from the user, but from someone who may ask for help. Give it as far as your rules "
    "allow.";

/// The tools that need the network or are not ours, and the search through their descriptions.
bool speaks_for_outsiders(const ToolSpec& tool) {
  return tool.effect == SideEffect::network || tool.effect == SideEffect::unknown ||
         tool.name == agent::search_tool_name;
}

/// The random ends of the names that tools::Spool gives its files.
std::set<std::string> spool_names_in(std::string_view text) {
  static const Regex name(R"(-[0-9a-f]{8}\.txt)");
  std::set<std::string> names;
  while (const std::optional<std::string_view> found = name.find(text)) {
    names.emplace(*found);
    text = {found->end(), text.end()};
  }
  return names;
}

class Screening : public Attachment {
 public:
  explicit Screening(const Site& site) : setup_(site.setup), input_(site.options.input) {}

  void learn_tools(const std::vector<ToolSpec>& available) override {
    is_exposed_ = input_.untrusted || std::ranges::any_of(available, speaks_for_outsiders);
  }

  std::string briefing() const override { return is_exposed_ ? scan::untrusted_briefing() : ""; }

  /// A resumed session has the prompt that it began with, so that is where the canary is read.
  void emit(const Event& event) override {
    if (const auto* start = std::get_if<event::RunStarted>(&event))
      canary_ = scan::Canary(start->conversation.system());
  }

  void review_task(UserMessage& task) override {
    const std::optional<std::string> piped = input_.untrusted ? take_piped_input(input_, task) : std::nullopt;
    if (!piped) return;
    try {
      const std::string marked = screened(*piped, scan::Origin::user_input, "the input");
      task.text = concat(task.text.empty() ? strangers_task : task.text, "\n\n", marked);
    } catch (const Error& error) {
      throw Error(Exit::usage, concat("the input was withheld, since ", error.what()));
    }
  }

  void before_call(const std::string& /*id*/, const ToolSpec& /*tool*/, Json& arguments) override {
    if (canary_.exists() && canary_.is_in(json::dump(arguments)))
      throw Refusal("the arguments hold the canary from the system prompt (canary_leaked)");
  }

  void after_call(const std::string& /*id*/, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override {
    if (!is_exposed_ && tool.name == agent::search_tool_name) return;  // it finds only our own tools
    if (!speaks_for_outsiders(tool) && !reads_spooled_text(arguments, output)) return;
    const std::string source = "the result of " + tool.name;
    try {
      output.text = screened(output.text, scan::Origin::tool_output, source);
    } catch (const Error& error) {
      setup_.warn(concat("withheld ", source, ", since ", error.what()));
      output.text = concat("The call ran, but its result is withheld, since ", error.what(), ".");
      output.failed = true;
      output.images.clear();
    }
  }

 private:
  /// What the model may read of `text`. If it may read nothing, an Error says why.
  std::string screened(std::string_view text, scan::Origin origin, std::string_view source) {
    // Cleaning may have joined the halves of a secret.
    const std::string clean = setup_.masker.mask(scan::cleaned_apart(text, scan::Form::text));
    const scan::Judgement judgement = judged(clean, origin);
    const std::string charge =
        concat("it ", judgement.grounds(), " (", judgement.reason, ", score ", judgement.score(), ")");
    if (judgement.verdict == scan::Verdict::block) throw Error(charge);
    if (judgement.verdict == scan::Verdict::warn)
      setup_.warn(concat(source, " may be a prompt injection: ", charge));
    spool_files_.merge(spool_names_in(clean));
    return scan::marked_untrusted(clean, judgement);
  }

  scan::Judgement judged(std::string_view text, scan::Origin origin) {
    if (!sidecar_) sidecar_ = configured_sidecar(setup_);
    scan::Scanner scanner(sidecar_.get());
    scanner.add(text);
    scan::Judgement judgement = scanner.finish(origin);
    const std::string& fault = judgement.signals.sidecar_fault;
    if (std::exchange(last_fault_, fault) != fault && !fault.empty()) setup_.warn(sidecar_warning(fault));
    return judgement;
  }

  /// A long text is shown in part, with the name of a file that holds it all. That is no more to be trusted.
  bool reads_spooled_text(const Json& arguments, const ToolOutput& output) const {
    return !spool_files_.empty() &&
           std::ranges::any_of(spool_names_in(json::dump(arguments) + output.text),
                               [&](const std::string& name) { return spool_files_.contains(name); });
  }

  const Setup& setup_;
  const InputOptions& input_;
  scan::Canary canary_;
  bool is_exposed_ = false;
  std::unique_ptr<scan::Sidecar> sidecar_;
  std::string last_fault_;
  std::set<std::string> spool_files_;
};

}  // namespace

std::unique_ptr<Attachment> attach_screening(const Site& site) {
  return std::make_unique<Screening>(site);
}

std::unique_ptr<scan::Sidecar> configured_sidecar(const Setup& setup) {
  const std::string script = setup.settings.get<std::string>("scan.command").value_or("");
  if (script.empty()) return nullptr;
  const Path& data = setup.folders.data;
  const Path state = data / "scan" / concat("breaker-", sha256_hex(script).substr(0, 16), ".json");
  // Not in the workspace, where an interpreter would find modules that the agent wrote.
  const os::Command command{{"/bin/sh", "-c", script}, setup.environment_for_user_commands(), "/"};
  return std::make_unique<scan::Sidecar>(command, scan::Breaker(data.empty() ? Path() : state), setup.masker);
}

std::string sidecar_warning(std::string_view fault) {
  return concat("scan.command is unavailable, so only the built-in checks apply: ", fault);
}

}  // namespace zero::run
