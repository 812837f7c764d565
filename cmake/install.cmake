# Install rules and packages. The program finds its files relative to itself, so an install can be moved.

include(CMakePackageConfigHelpers)

function(warptab_install_data)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/runtime/include/" DESTINATION include ${ARGN})
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/templates" "${PROJECT_SOURCE_DIR}/tables" DESTINATION share/warptab ${ARGN}
          PATTERN __pycache__ EXCLUDE)
endfunction()

# The shared libraries of a dependency set that another machine may lack, as a component of the same name.
function(warptab_install_libraries set)
  install(RUNTIME_DEPENDENCY_SET ${set} DESTINATION lib/warptab COMPONENT ${set} EXCLUDE_FROM_ALL
          PRE_INCLUDE_REGEXES "^lib(fmt|tomlplusplus|hwy|benchmark|gsl)" PRE_EXCLUDE_REGEXES ".*")
endfunction()

install(TARGETS warptab warptab_core warptab_runtime EXPORT warptab RUNTIME_DEPENDENCY_SET bundled
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
warptab_install_data()
warptab_install_libraries(bundled)
install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION share/doc/warptab)
install(DIRECTORY docs examples licenses DESTINATION share/doc/warptab USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(FILES generated/warptab.schema.json DESTINATION share/doc/warptab/generated)

install(EXPORT warptab NAMESPACE warptab:: FILE warptabTargets.cmake DESTINATION lib/cmake/warptab)
configure_file(cmake/warptabConfig.cmake.in warptabConfig.cmake @ONLY)
write_basic_package_version_file(warptabConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
file(GLOB functions CONFIGURE_DEPENDS cmake/warptab_*)
install(FILES ${functions} "${PROJECT_BINARY_DIR}/warptabConfig.cmake" "${PROJECT_BINARY_DIR}/warptabConfigVersion.cmake"
        DESTINATION lib/cmake/warptab)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "the warptab authors")
  set(CPACK_PACKAGE_VENDOR "the warptab authors")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.7), python3-jinja2 (>= 2.11)")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-h5py, python3-numpy, python3-openpyxl, python3-scipy")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/package_options.cmake")
  include(CPack)
endif()
