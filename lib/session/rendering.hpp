#pragma once

#include "session/passage.hpp"
#include "session/summary.hpp"

namespace zero::session {

/// A way to write out a session. In each, whatever the session holds stays text.
struct Rendering {
  std::string (*start)(const Summary& session);
  std::string (*passage)(const Passage& passage);
  std::string_view end;
  std::string (*answer)(std::string_view text) = nullptr;  ///< set if the answer comes before the passages
};

extern const Rendering as_text;
extern const Rendering as_markdown;
/// One page that loads nothing and runs nothing.
extern const Rendering as_html;

/// What the model said last, unless that came with a call or has been rewound.
std::string last_answer(const Path& directory);

}  // namespace zero::session
