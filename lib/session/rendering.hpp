#pragma once

#include "session/passage.hpp"
#include "session/summary.hpp"

namespace zero::session {

/// A way to write out a session. In each, whatever the session holds stays text.
struct Rendering {
  std::string (*start)(const Summary& session);
  std::string (*passage)(const Passage& passage);
  std::string_view end;
};

extern const Rendering as_text;
extern const Rendering as_markdown;
/// One page that loads nothing and runs nothing.
extern const Rendering as_html;

}  // namespace zero::session
