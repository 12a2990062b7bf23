# CPack reads this before it makes each package. A .deb's maintainer is whoever makes it, named as for Debian's tools.
if(CPACK_GENERATOR STREQUAL DEB AND NOT CPACK_PACKAGE_CONTACT MATCHES "@")
  if(NOT "$ENV{DEBFULLNAME}" STREQUAL "")
    set(CPACK_PACKAGE_CONTACT "$ENV{DEBFULLNAME}")
  endif()
  if("$ENV{DEBEMAIL}" MATCHES "<")
    set(CPACK_PACKAGE_CONTACT "$ENV{DEBEMAIL}")
  elseif(NOT "$ENV{DEBEMAIL}" STREQUAL "")
    string(APPEND CPACK_PACKAGE_CONTACT " <$ENV{DEBEMAIL}>")
  else()
    message(WARNING "The .deb's maintainer has no address, which lintian counts as an error. "
                    "Set DEBFULLNAME and DEBEMAIL to yours.")
  endif()
endif()
