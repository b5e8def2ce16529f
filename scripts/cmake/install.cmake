# What `cmake --install` and CPack install: the binary, the manual, the completions and the notices.
include(GNUInstallDirs)

find_program(LOWDOWN lowdown REQUIRED)
string(TIMESTAMP day %Y-%m-%d UTC)  # that of SOURCE_DATE_EPOCH, if it is set
file(GLOB page_sources CONFIGURE_DEPENDS man/*.md)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/man)
foreach(source IN LISTS page_sources)
  cmake_path(GET source STEM LAST_ONLY name)
  string(REGEX MATCH [0-9]$ section ${name})
  set(page ${PROJECT_BINARY_DIR}/man/${name})
  add_custom_command(OUTPUT ${page} DEPENDS ${source} COMMENT "Rendering ${name}" VERBATIM
                     COMMAND ${LOWDOWN} -s -Tman --out-no-smarty -M date=${day} -M "source=zero ${PROJECT_VERSION}"
                             -o ${page} ${source}
                     COMMAND sed -i "/^\\.TH/a .nh\\n.ad l" ${page})  # no hyphens in the middle of a flag
  list(APPEND pages ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
add_custom_target(manual DEPENDS ${pages})
add_dependencies(zero manual)

install(TARGETS zero)
install(FILES completions/zero.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME zero)
install(FILES completions/zero.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
foreach(directory IN ITEMS vendor-completions site-functions)
  install(FILES completions/zero.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${directory} RENAME _zero)
endforeach()
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_BINARY_DIR}/NOTICES DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)  # from scripts/release

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The zero project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "run an AI agent unattended")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "One static binary that runs an agent in a pipeline, on a server or from cron.")
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, tzdata")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
include(CPack)
