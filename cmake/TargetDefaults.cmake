# The language level, warnings and floating-point rules for code that we write.
function(dandori_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${DANDORI_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    # A fused multiply-add would give other plans on other processors.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${DANDORI_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()
