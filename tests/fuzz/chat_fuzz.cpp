#include <cstdint>
#include <cstdlib>

#include "base/utf8.hpp"
#include "chat/editor.hpp"
#include "chat/markdown.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  constexpr size_t columns = 39;
  const std::string_view text(reinterpret_cast<const char*>(data), size);

  chat::Markdown markdown(size % 2 == 0);
  chat::LiveRows live{markdown.feed(text, columns)};
  for (const Strings& more : {markdown.rest(columns), chat::diff_rows(text, columns)})
    live.rows.insert(live.rows.end(), more.begin(), more.end());

  chat::KeyReader keys;
  chat::LineEditor editor;
  for (const char& byte : text) {
    keys.feed({&byte, 1});
    while (const std::optional<chat::KeyPress> key = keys.next()) editor.press(*key);
    // A cut that is put back twice doubles the text, as its typist asks, so a few keys can fill any memory.
    if (editor.text().size() > 40 * KiB) break;
  }
  if (!utf8::is_valid(editor.text())) std::abort();
  editor.draw("> ", columns, live);

  for (const std::string& row : live.rows) {
    const std::string plain = chat::unpainted(row);
    if (utf8::printable(plain) != plain || contains(plain, "\n")) std::abort();
  }
  return 0;
}
