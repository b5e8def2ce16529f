#include "undo/footprint.hpp"

#include "unit/undo/rig.hpp"

namespace zero::test {
namespace {

TEST_CASE_METHOD(Tree, "a script's text tells which files it can write", "[undo]") {
  using enum undo::Evidence;
  const auto [script, path, evidence] = GENERATE(table<std::string, std::string, undo::Evidence>({
      {"sleep 1; cat b | tr x y >>a 2>&1", "a", named},
      {"sleep 1; cat b | tr x y >>a 2>&1", "b", none},
      {"mkdir -p dir; touch dir/a", "dir/b", none},
      {"cp a dir", "dir/a", named},
      {"cp a dir", "dir/b", none},
      {"cp a dir", "a", none},
      {"mv dir new/", "dir/deep/a", named},
      {"cd dir && sed -i -e s/a/b/ '*'.c *.h", "dir/x.h", named},
      {"cd dir && sed -i -e s/a/b/ '*'.c *.h", "dir/x.c", none},
      {"sed -i.bak s/a/b/ a", "a.bak", possible},
      {"sed -i 's/a/b/w b' a", "b", possible},
      {"echo >link/a", "dir/a", named},
      {"echo $(rm a)", "a", named},
      {"for i in 1 2; do echo >out-$i; done", "out-1", named},
      {"for i in 1 2; do echo >$i; done", "1", possible},
      {"touch {a,b}", "b", possible},
      {"cd $place; touch a", "elsewhere/a", possible},
      {"X=1 ./generate --output=a", "a", mentioned},
      {"python3 -c \"open('a', 'w')\"", "a", mentioned},
      {"python3 - <<'END'\nopen('a', 'w')\nEND", "a", mentioned},
      {"sh -c 'echo >a'", "b", none},
      {"git diff a 2>/dev/null", "a", none},
      {"git checkout main", "a", possible},
      {"make", "a", possible},
      {"find . -delete", "a", possible},
  }));
  INFO(script << " and " << path);
  REQUIRE_THAT(shell("mkdir dir; ln -s dir link"), Exits(0));
  const undo::Footprint footprint =
      undo::Footprint::from_json(undo::Footprint::of_script(script, work).to_json());
  CHECK(footprint.evidence_for(work / path, false, true) == evidence);
}

}  // namespace
}  // namespace zero::test
