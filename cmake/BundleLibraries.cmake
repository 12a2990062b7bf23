# CPack runs this on the files of each package. An archive gets the program's libraries, which a .deb only names, and
# both get the licence notices of what they hold. It takes the notices from dpkg, and bundles nothing without one.
cmake_minimum_required(VERSION 3.21)
set(root ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})

function(copy_notice_of file copied)
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  set(${copied} FALSE PARENT_SCOPE)
  if(owner AND EXISTS /usr/share/doc/${owner}/copyright)
    configure_file(/usr/share/doc/${owner}/copyright ${root}/${CPACK_DANDORI_NOTICES}/${owner}.txt COPYONLY)
    set(${copied} TRUE PARENT_SCOPE)
  endif()
endfunction()

# These are compiled into the program.
foreach(header CLI/CLI.hpp fmt/core.h nlohmann/json.hpp tiny_gltf.h)
  copy_notice_of(/usr/include/${header} copied)
endforeach()

if(NOT CPACK_GENERATOR STREQUAL DEB)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${root}/${CPACK_DANDORI_PROGRAM} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_INCLUDE_REGEXES "antlr|csv|fmt|utf8proc|yaml" PRE_EXCLUDE_REGEXES ".")
  foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} library)
    copy_notice_of(${library} copied)
    if(copied)
      configure_file(${library} ${root}/${CPACK_DANDORI_LIBRARIES}/${name} COPYONLY)
    else()
      message(WARNING "The archive will need ${name} from the system, since dpkg has no licence notice for it.")
    endif()
  endforeach()
endif()
