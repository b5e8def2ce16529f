# Writes generated/commit.hpp, and leaves it untouched if it would be the same.
set(commit unknown)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=* RESULT_VARIABLE failed
                  OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT failed)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT generated/commit.hpp CONTENT "#pragma once
namespace zero::cmd {
constexpr const char* commit = \"${commit}\";
}
")
