# CPack runs this on the files of each package. It adds what Debian's policy asks of a .deb.
cmake_minimum_required(VERSION 3.21)
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(root ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(docs ${root}/share/doc/dandori)

set(ENV{LC_ALL} C)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${docs}/changelog "dandori (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
                             "  * NEWS.gz has the changes, and the steps for upgrading.\n\n"
                             " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
file(RENAME ${docs}/CHANGELOG.md ${docs}/NEWS)
file(GLOB manual ${root}/share/man/man1/*)
execute_process(COMMAND gzip -9n ${docs}/changelog ${docs}/NEWS ${manual} COMMAND_ERROR_IS_FATAL ANY)

if(CPACK_DANDORI_HAS_C_API)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${root}/share/lintian/overrides/dandori COPYONLY)
endif()
