#include <algorithm>

#include "attach/attachment.hpp"
#include "base/utf8.hpp"
#include "extension/skill.hpp"
#include "tools/spool.hpp"

namespace zero::attach {
namespace {

constexpr size_t max_skill_listing = 12 * KiB;

/// The model is told the names and descriptions, and asks for a skill's text when it has use for it.
class SkillsAttachment : public Attachment {
 public:
  explicit SkillsAttachment(const RunContext& run)
      : all_(run.plan.extensions.skills), context_(run.context), warn_(run.setup.warn) {
    std::erase_if(
        all_, [](const extension::Item& skill) { return skill.manifest.flag("disable-model-invocation"); });
    for (const extension::Item& skill : all_) {
      if (!skill.fault.empty() && !skill.shadowed) warn_("skipping a skill: " + skill.fault);
    }
  }

  std::vector<Tool> tools() override {
    if (std::ranges::none_of(all_, &extension::Item::is_usable)) return {};
    return {{{"skill", "Get the text of a skill. With no name, list the skills.",
              R"({"properties": {"name": {"type": "string"}, "skill": {"type": "string"}}})",
              SideEffect::read, true},
             [this](const Json& arguments) { return load(arguments); }}};
  }

  bool may_lack_tool(const std::string& pattern) const override { return pattern == "skill"; }

  void learn_tools(const std::vector<ToolSpec>& available) override {
    is_offered_ = std::ranges::find(available, "skill", &ToolSpec::name) != available.end();
  }

  std::string_view topic() const override { return "skills"; }

  std::string briefing() const override {
    if (!is_offered_) return "";
    std::string list;
    for (const size_t cells : {1024, 400, 100, 0}) {
      list = listing(cells);
      if (list.size() <= max_skill_listing) break;
    }
    return concat(
        "\nSkills are the user's instructions for kinds of task. If one fits, first get it with tool_call "
        R"({"name": "skill", "arguments": {"name": NAME}}, and follow it.)",
        list.size() <= max_skill_listing ? list : " With no NAME, that lists them.");
  }

 private:
  /// With each description cut to `cells`.
  std::string listing(size_t cells) const {
    std::string list;
    for (const extension::Item& skill : all_) {
      if (!skill.is_usable()) continue;
      list += concat("\n- ", skill.name,
                     skill.source == extension::ItemSource::project ? " (the project's)" : "");
      if (cells > 0 && !skill.description.empty()) list += ": " + utf8::one_line(skill.description, cells);
    }
    return list;
  }

  ToolOutput load(const Json& arguments) const {
    const std::string& name = json::text(arguments, json::text(arguments, "name").empty() ? "skill" : "name");
    if (name.empty()) return tools::output_within_bounds(context_, listing(KiB));
    extension::Item skill = extension::find_item(all_, name, "skill");
    extension::check_pin(skill);
    if (!skill.fault.empty()) warn_("skipping a skill: " + skill.fault);
    skill.require_usable(warn_);
    ToolOutput output = tools::output_within_bounds(context_, extension::skill_text(skill));
    output.holds_instructions = true;
    if (const std::string allowed = skill.manifest.text("allowed-tools"); !allowed.empty())
      output.add_note("it is meant to be done with these tools: " +
                      join(extension::tools_in_list(allowed), ", "));
    if (!extension::with_arguments(skill.manifest.body, "").inline_commands.empty())
      output.add_note("each !`command` stands for its output; run those that you need");
    return output;
  }

  extension::Items all_;  ///< but for those that only the user may invoke
  tools::Context& context_;
  const config::Warn& warn_;
  bool is_offered_ = false;
};

}  // namespace

std::unique_ptr<Attachment> attach_skills(const RunContext& run) {
  return !run.plan.serves_mcp ? std::make_unique<SkillsAttachment>(run) : nullptr;
}

}  // namespace zero::attach
