#include "run/options.hpp"

#include "workspace/resolve.hpp"

namespace zero::run {

Options with_paths_anchored(Options options) {
  const Path folder = workspace::existing_folder(options.bounds.folder);
  for (std::optional<Path>* file : {&options.input.file, &options.output_schema}) {
    if (*file) *file = folder / **file;
  }
  for (std::vector<Path>* paths :
       {&options.input.images, &options.bounds.writable, &options.bounds.readable}) {
    for (Path& path : *paths) path = folder / path;
  }
  return options;
}

}  // namespace zero::run
