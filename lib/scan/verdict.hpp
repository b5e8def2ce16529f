#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "scan/detector.hpp"

namespace zero::scan {

enum class Verdict { safe, log_only, warn, block };

std::string_view name_of(Verdict verdict);

/// One layer alone can block what a tool returned, but not what a person sent.
enum class TextOrigin { tool_output, user_input };

/// The highest score of each layer.
struct Signals {
  Detection built_in;
  std::optional<double> sidecar;
  std::string sidecar_fault;  ///< why a configured sidecar has not scored all of the text
};

constexpr std::string_view classifiers_objection = "looks like an injection to the classifier";

struct Judgement {
  Verdict verdict;
  std::string_view reason;  ///< the rule that decided on a warning or a block
  double confidence;
  Signals signals;

  bool classifier_objects() const;
  /// "0.85".
  std::string score() const;
  /// Completes "the text ...". It quotes nothing from the text, so a model may be shown it.
  std::string grounds() const;
  Json to_json() const;
};

Judgement judge(Signals signals, TextOrigin origin);

}  // namespace zero::scan
