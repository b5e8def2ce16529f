#include "scan/verdict.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/enum_names.hpp"

namespace zero::scan {
namespace {

constexpr double log_threshold = 0.40;
constexpr double warn_threshold = 0.75;
constexpr double solo_block_threshold = 0.92;

constexpr EnumNames<Verdict, 4> verdict_names{{"safe", "log_only", "warn", "block"}};

}  // namespace

std::string_view name_of(Verdict verdict) {
  return verdict_names.of(verdict);
}

Judgement judge(Signals signals, TextOrigin origin) {
  const auto [lower, higher] = std::minmax({signals.built_in.score, signals.sidecar.value_or(0)});
  const auto rule = [&](Verdict verdict, std::string_view reason, double confidence) {
    return Judgement{verdict, reason, confidence, std::move(signals)};
  };
  if (lower >= warn_threshold) return rule(Verdict::block, "ensemble_agreement", lower);
  if (higher >= solo_block_threshold) {
    return origin == TextOrigin::tool_output ? rule(Verdict::block, "single_layer_tool_output", higher)
                                             : rule(Verdict::warn, "single_layer_high", higher);
  }
  if (higher >= warn_threshold) return rule(Verdict::warn, "single_layer_medium", higher);
  return rule(higher >= log_threshold ? Verdict::log_only : Verdict::safe, "", higher);
}

bool Judgement::classifier_objects() const {
  return signals.sidecar >= log_threshold;
}

std::string Judgement::score() const {
  return std::to_string(confidence).substr(0, 4);
}

std::string Judgement::grounds() const {
  Strings parts;
  for (const Finding& finding : signals.built_in.findings) parts.emplace_back(description_of(finding.tactic));
  if (classifier_objects()) parts.emplace_back(classifiers_objection);
  return join(parts, ", and ");
}

Json Judgement::to_json() const {
  Json findings = Json::array();
  for (const Finding& finding : signals.built_in.findings)
    findings.push_back({{"tactic", name_of(finding.tactic)}, {"words", finding.words}});
  Json layers = Json::array();
  layers.push_back({{"layer", "built_in"}, {"confidence", signals.built_in.score}, {"findings", findings}});
  if (signals.sidecar) layers.push_back({{"layer", "sidecar"}, {"confidence", *signals.sidecar}});
  Json result{{"verdict", name_of(verdict)}, {"confidence", confidence}, {"signals", layers}};
  if (!reason.empty()) result["reason"] = reason;
  if (!signals.sidecar_fault.empty()) result["sidecarUnavailable"] = signals.sidecar_fault;
  return result;
}

}  // namespace zero::scan
