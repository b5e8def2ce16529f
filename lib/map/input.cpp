#include "map/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "map/checked_lines.hpp"
#include "os/file.hpp"
#include "os/wait.hpp"

namespace zero::map {
namespace {

std::string format_by_name(const Path& file) {
  const std::string extension = lowercase(file.extension().native());
  if (is_one_of(extension, ".xlsx .xlsm .xls .ods .numbers"))
    throw Error(Exit::usage, concat(file, " is a workbook; save its sheet as CSV in UTF-8"));
  if (extension == ".ndjson") return "jsonl";
  if (extension == ".tab") return "tsv";
  return is_one_of(extension, ".csv .tsv .jsonl .json") ? extension.substr(1) : "";
}

os::Fd open_input(const InputOptions& options) {
  os::Fd file(options.file ? open(options.file->c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)
                           : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
  if (!file)
    throw Error(Exit::usage, SystemError(concat("cannot read ", options.file.value_or("stdin"))).what());
  if (S_ISDIR(os::status_of(file).st_mode))
    throw Error(Exit::usage,
                concat(options.file.value_or("stdin"), " is a directory; pipe in the names of its files"));
  std::error_code unknown;
  const Path redirected = std::filesystem::read_symlink("/proc/self/fd/0", unknown);
  if (!options.file && options.format.empty() && is_one_of(format_by_name(redirected), "csv tsv")) {
    throw Error(Exit::usage,
                concat("stdin is the table ", redirected.filename(),
                       "; name it with --input for a record from each row, or pass --input-format lines"));
  }
  return file;
}

std::unique_ptr<Records> records_in(const std::string& format, const config::Warn& warn) {
  if (format == "csv") return std::make_unique<TableRecords>(",;\t|", warn);
  if (format == "tsv") return std::make_unique<TableRecords>("\t,;", warn);
  if (format == "json") return std::make_unique<ArrayRecords>();
  if (format == "lines") return std::make_unique<LineRecords>();
  return std::make_unique<CheckedLines>(warn, format == "jsonl");
}

}  // namespace

std::string InputOptions::known_format() const {
  return format.empty() && file ? format_by_name(*file) : format;
}

Input::Input(const InputOptions& options, const config::Warn& warn)
    : name_(options.file.value_or("stdin")),
      file_(open_input(options)),
      is_regular_file_(options.file && S_ISREG(os::status_of(file_).st_mode)),
      records_(records_in(
          options.known_format(),
          [warn, name = name_](const std::string& message) { warn(concat(name, ": ", message)); })),
      limit_(options.limit) {}

void Input::read() {
  std::array<char, 64 * KiB> buffer;
  const std::string_view bytes = os::read_some(fd(), buffer, name_);
  is_all_read_ = bytes.empty();
  records_->feed(bytes);
}

std::optional<std::string> Input::next() {
  try {
    std::optional<std::string> record = has_ended() ? std::nullopt : records_->next();
    has_ended_ = !record && is_all_read_;
    count_ += record ? 1 : 0;
    return record;
  } catch (const Error& error) {
    throw Error(error.exit(), concat(name_, ", ", error.what()));
  }
}

std::optional<std::string> Input::await_next() {
  while (true) {
    if (std::optional<std::string> record = next(); record || has_ended()) return record;
    os::wait_readable(fd(), os::Deadline::never());
    read();
  }
}

}  // namespace zero::map
