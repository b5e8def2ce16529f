#include "support/check.hpp"
#include "undo/manifest_file.hpp"
#include "undo/scan.hpp"

namespace zero::test {
namespace {

std::string stored_form(const undo::TreeManifest& manifest) {
  std::string bytes;
  undo::write_manifest(manifest, [&](std::string_view more) { bytes += more; });
  return bytes;
}

TEST_CASE_METHOD(Scratch, "a manifest reads back, but not if it is cut or its content is damaged", "[undo]") {
  undo::TreeManifest manifest(work);
  undo::ManifestEntry file{.size = 5, .mode = S_IFREG};
  file.set_copy(7);
  manifest.add(manifest.add(0, "src", {.mode = S_IFDIR}), "a", file);
  const std::string whole = stored_form(manifest);
  const auto read_back = [&](const std::string& bytes) {
    write("manifest", bytes);
    return undo::read_manifest(work / "manifest");
  };
  CHECK(read_back(whole).value().entries == manifest.entries);
  CHECK(read_back(whole).value().path_of(2) == work / "src/a");
  CHECK(undo::read_manifest_summary(work / "manifest").value().copies == std::vector<uint64_t>{7});
  for (size_t i = 0; i < whole.size(); ++i) CHECK(!read_back(whole.substr(0, i)));
  // A digest is the one thing that may be wrong unnoticed, since that only causes work.
  for (size_t i = 48; i < whole.size(); ++i) {
    std::string damaged = whole;
    damaged[i] ^= 1;
    CHECK(!read_back(damaged));
  }
  CHECK_THROWS_WITH(read_back(std::string(whole).replace(8, 4, "\2\2\2\2")), Contains("newer"));
  manifest.add(0, GENERATE("..", "a/b", ""));
  CHECK(!read_back(stored_form(manifest)));
}

TEST_CASE_METHOD(Scratch, "a scan modifies nothing when nothing has changed, and trusts no fresh time",
                 "[undo]") {
  write("src/a", "");
  undo::TreeManifest manifest(work);
  REQUIRE(undo::scan(manifest, home, os::Time()));
  CHECK(manifest.entries.at(2).racy);
  const os::Time later = os::now() + 1h;
  REQUIRE(undo::scan(manifest, home, later));
  CHECK(!manifest.entries.at(2).racy);
  manifest.modified = false;
  REQUIRE(undo::scan(manifest, home, later));
  CHECK(!manifest.modified);
}

}  // namespace
}  // namespace zero::test
