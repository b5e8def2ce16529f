#include <algorithm>

#include "base/utf8.hpp"
#include "os/clock.hpp"
#include "protocol/image.hpp"
#include "tools/block_reader.hpp"
#include "tools/builtin.hpp"
#include "tools/masked_text.hpp"
#include "tools/notebook.hpp"

namespace zero::tools {
namespace {

/// What a read with no limit gives. Most source files fit, and a long log doesn't fill the window.
constexpr int64_t default_line_limit = 500;
constexpr size_t default_size_limit = 24 * KiB;
constexpr int64_t largest_counted_file = 16 * MiB;
/// Fewer than this are more likely damage, as in a log.
constexpr size_t strays_of_another_encoding = 8;
constexpr size_t largest_notebook = 64 * MiB;
constexpr size_t max_shown_line = 8 * KiB;
constexpr Duration max_time_skipping = 10s;

/// Whether it is a piece of a giant line, as opposed to a last line that lacks its ending.
bool is_piece(std::string_view line) {
  return !line.ends_with('\n') && line.size() >= BlockReader::max_line / 2;
}

/// The start of `text` that takes at most about `size` bytes once its stray bytes are escaped.
std::string_view start_that_fits(std::string_view text, size_t size) {
  std::string_view start = utf8::head(text, size);
  while (start.size() > 8 && utf8::find_stray(start) != npos && utf8::escaped(start).size() > size)
    start = utf8::head(start, start.size() / 2);
  return start;
}

/// Collects the numbered lines that were asked for.
class LineRange {
 public:
  /// `length` tells how long the file is.
  LineRange(const Context& context, int64_t first, int64_t limit, std::function<std::string()> length)
      : context_(context),
        first_(first),
        end_(first + (limit > 0 ? limit : default_line_limit)),
        max_size_(limit > 0 ? context.max_output : std::min(context.max_output, default_size_limit)),
        has_limit_(limit > 0),
        length_(std::move(length)) {}

  /// Returns whether more blocks are wanted.
  bool take(std::string_view block, const BlockReader& reader) {
    MaskedText masked(reader.surroundings(), context_.masker);
    for (std::string_view rest = block; !rest.empty();) {
      const size_t offset = reader.offset() + block.size() - rest.size();
      const std::string_view line = take_line(rest);
      if (number_ >= first_ &&
          !add(offset == 0 ? utf8::without_bom(line) : line, offset + line.size(), masked))
        return false;
      if (!is_piece(line)) ++number_;
    }
    return true;
  }

  ToolOutput finish() && {
    if (output_.text.empty()) {
      output_.text = number_ == 1 ? "[the file is empty]"
                                  : concat("[the file has only ", count_of(number_ - 1, "line"), "]");
    }
    if (strays_ >= strays_of_another_encoding)
      output_.add_note(
          "this is not UTF-8, so bytes show as escapes; file -i guesses its encoding, and iconv converts it");
    return std::move(output_);
  }

 private:
  bool add(std::string_view line, size_t end_offset, MaskedText& masked) {
    const std::string_view text = chomp(line);
    // A run of NULs is shown as a count, so it takes no room from the text that follows it.
    const size_t nuls = std::min(text.find_first_not_of('\0'), text.size());
    const size_t room = std::min(max_shown_line, context_.max_output / 2);
    const std::string_view start = text.substr(0, nuls + start_that_fits(text.substr(nuls), room).size());
    if (number_ == end_ || output_.text.size() + utf8::escaped(start).size() > max_size_) {
      return stop(concat(number_ == end_ && has_limit_ ? "[" : "[truncated: ", "the file has ", length_(),
                         "; go on with offset=", number_, "]"));
    }
    if (!utf8::is_valid(start))
      strays_ += std::ranges::count_if(start, [](char byte) { return (byte & 0x80) != 0; });
    output_.text += concat(number_, "\t", utf8::escaped(masked.show(start)));
    if (start.size() < text.size()) {
      output_.truncated = true;
      output_.text +=
          concat(" [line truncated; go on with byte_offset=", end_offset - line.size() + start.size(), "]");
    }
    output_.text += '\n';
    // The end of a giant line may be gigabytes away.
    return !is_piece(line) || nuls == text.size() ||
           stop(concat("[truncated: any further lines start at offset=", number_ + 1, "]"));
  }

  bool stop(std::string_view note) {
    output_.text += note;
    output_.truncated = true;
    return false;
  }

  const Context& context_;
  int64_t first_;
  int64_t end_;
  size_t max_size_;
  bool has_limit_;
  std::function<std::string()> length_;
  int64_t number_ = 1;
  size_t strays_ = 0;
  ToolOutput output_;
};

/// Counting the lines of a large file would make a small question slow.
std::string length_of(const workspace::OpenFile& file, const std::string& name) {
  if (file.status.st_size > largest_counted_file) return count_of(file.status.st_size, "byte");
  constexpr size_t piece_size = 256 * KiB;
  size_t lines = 0;
  char last = '\n';
  // A file in /proc has a size of 0, whatever it holds.
  for (size_t offset = 0; std::cmp_less(offset, largest_counted_file); offset += piece_size) {
    const std::string piece = os::read_at(file.fd, offset, piece_size, name);
    if (piece.empty()) break;
    lines += std::ranges::count(piece, '\n');
    last = piece.back();
  }
  return count_of(lines + (last == '\n' ? 0 : 1), "line");
}

ToolOutput read_lines(const Context& context, const workspace::OpenFile& file, const std::string& name,
                      const Json& arguments) {
  LineRange range(context, std::max<int64_t>(1, json::count(arguments, "offset")),
                  json::count(arguments, "limit"), [&] { return length_of(file, name); });
  const os::Deadline deadline = os::Deadline::after(max_time_skipping);
  BlockReader reader;
  reader.start(file, name);
  std::string_view block = reader.next();
  if (const std::optional<BinaryFormat> format = binary_format_of_file(block))
    throw Error(format->complaint_about(concat(name, " (", count_of(file.status.st_size, "byte"), ")")));
  for (; !block.empty() && range.take(block, reader); block = reader.next()) {
    if (deadline.passed())
      throw Error(concat("that line is beyond byte ", reader.offset(), "; use byte_offset"));
  }
  return std::move(range).finish();
}

ToolOutput read_bytes(const Context& context, const workspace::OpenFile& file, const std::string& name,
                      const Json& arguments) {
  const size_t offset = json::count(arguments, "byte_offset");
  const size_t asked = json::count(arguments, "byte_limit");
  const size_t limit = asked > 0 ? std::clamp<size_t>(asked, 4, context.max_output) : context.max_output;
  const size_t lead = std::min(offset, BlockReader::margin);
  const std::string window = os::read_at(file.fd, offset - lead, lead + limit + BlockReader::margin, name);
  if (window.size() <= lead) return {concat("[the file has only ", file.status.st_size, " bytes]")};

  const std::string_view part = start_that_fits(utf8::tail(window, window.size() - lead), limit);
  const size_t end = offset - lead + (part.data() - window.data()) + part.size();
  ToolOutput output{.text = utf8::escaped(MaskedText(window, context.masker).show(part)),
                    .truncated = end < offset - lead + window.size()};
  if (output.truncated)
    output.text += concat("\n[truncated: the file has ", file.status.st_size,
                          " bytes; go on with byte_offset=", end, "]");
  return output;
}

std::optional<ToolOutput> read_image(const Context& context, const workspace::OpenFile& file,
                                     const std::string& name) {
  constexpr size_t signature_size = 16;
  const std::string start = os::read_at(file.fd, 0, signature_size, name);
  if (!image_from_bytes(start) || !binary_format_of(start)) return std::nullopt;
  const std::string what = concat(name, " is an image of ", count_of(file.status.st_size, "byte"));
  if (!context.sees_images) throw Error(what + ", and this model cannot see images");
  if (std::cmp_greater(file.status.st_size, max_image_size))
    throw Error(
        concat(what, ", over the limit of ", max_image_size / MiB, " MiB; make a smaller copy in $TMPDIR"));
  return ToolOutput{
      .text = concat("[", what, "]"),
      .images = {image_from_bytes(os::read_at(file.fd, 0, file.status.st_size, name)).value_or(Image())}};
}

std::optional<ToolOutput> read_notebook(const Context& context, const workspace::OpenFile& file,
                                        const std::string& name, const Json& arguments) {
  if (!name.ends_with(".ipynb") || std::cmp_greater(file.status.st_size, largest_notebook))
    return std::nullopt;
  const std::optional<std::string> text =
      notebook_as_text(os::read_at(file.fd, 0, file.status.st_size, name));
  if (!text) return std::nullopt;
  ToolOutput output = read_lines(context, workspace::file_in_memory(*text, file.status), name, arguments);
  output.add_note(
      "these are the notebook's cells. The file is JSON with a string for each line, which is what edit_file "
      "works on");
  return output;
}

ToolOutput read_file(Context& context, const Json& arguments) {
  const workspace::Location location =
      context.workspace.locate(json::text(arguments, "path"), workspace::Access::read);
  const workspace::OpenFile file = context.workspace.open(location);
  const bool by_bytes = json::count(arguments, "byte_offset") > 0 || json::count(arguments, "byte_limit") > 0;
  if (by_bytes && (json::count(arguments, "offset") > 1 || json::count(arguments, "limit") > 0)) {
    throw Error("give offset and limit, or byte_offset and byte_limit, but not both");
  }
  // Neither of these shows all that the file holds, so it doesn't count as read.
  if (auto image = by_bytes ? std::nullopt : read_image(context, file, location.shown))
    return std::move(*image);
  if (auto cells = by_bytes ? std::nullopt : read_notebook(context, file, location.shown, arguments))
    return std::move(*cells);
  ToolOutput output = (by_bytes ? read_bytes : read_lines)(context, file, location.shown, arguments);
  if (file.is_stand_in) output.add_note(stand_in_note({location.shown}));
  context.seen.note_read(location.path, file);
  return output;
}

}  // namespace

Tool read_file_tool(Context& context) {
  return {{"read_file",
           "Read a file as numbered lines: limit (500) lines from line offset. It also shows images and "
           "notebooks. For very long lines use byte_offset.",
           R"({"properties": {"path": {"type": "string"}, "offset": {"type": "integer", "minimum": 0},
                              "limit": {"type": "integer", "minimum": 0}, "byte_offset": {"type": "integer", "minimum": 0},
                              "byte_limit": {"type": "integer", "minimum": 0}},
               "required": ["path"]})",
           SideEffect::read},
          std::bind_front(read_file, std::ref(context))};
}

}  // namespace zero::tools
