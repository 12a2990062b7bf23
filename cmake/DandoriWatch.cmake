# The body of each <target>_watch.cmake, which sets build_folder, steps, inputs and depfiles. It builds the target's
# modules whenever a file that they are made from is saved, until Ctrl-C. It looks at the files itself, since even a
# build with nothing to do is slow in a large project, and must not run beside another.
cmake_minimum_required(VERSION 3.21)

set(build ${CMAKE_COMMAND} --build ${build_folder} --target ${steps})
if(CONFIG)
  list(APPEND build --config ${CONFIG})
endif()

# Text that changes when one of the files does, or appears or goes.
function(fingerprint result)
  set(files ${inputs})
  foreach(depfile IN LISTS depfiles)
    if(EXISTS ${depfile})
      # Imports and buffers each have an empty rule on a line of its own.
      file(STRINGS ${depfile} rules REGEX ":$" ENCODING UTF-8)
      list(TRANSFORM rules REPLACE "\\\\|:$" "")
      string(REPLACE "$$" "$" rules "${rules}")
      list(APPEND files ${rules})
    endif()
  endforeach()
  set(text)
  foreach(file IN LISTS files)
    if(EXISTS ${file})
      # Before CMake 3.23, %f stays as it is, and the times are whole seconds.
      file(TIMESTAMP ${file} time "%s.%f" UTC)
      string(APPEND text "${file} ${time}\n")
    endif()
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# It would be given in place of each file's time.
unset(ENV{SOURCE_DATE_EPOCH})
set(built_from "no build yet")
set(status 0)
set(looks 0)
while(TRUE)
  set(before "${now}")
  fingerprint(now)
  math(EXPR looks "${looks} + 1")
  string(COMPARE NOTEQUAL "${now}" "${built_from}" is_saved)
  # An exporter may still be writing, so the files have to stay the same for one look. A failed build is tried again
  # now and then, since a file that it missed is in no depfile.
  if("${now}" STREQUAL "${before}" AND (is_saved OR (NOT status EQUAL 0 AND looks GREATER 20)))
    set(built_from "${now}")
    set(looks 0)
    execute_process(COMMAND ${build} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(status EQUAL 0)
      message("${output}The modules are up to date. Watching for changes; Ctrl-C stops.")
    elseif(is_saved)
      message("${output}The build failed, so the earlier modules stay. Watching for changes; Ctrl-C stops.")
    endif()
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 0.2)
endwhile()
