# The header-only core, which is all that generated headers need.
add_library(warptab_core INTERFACE)
add_library(warptab::core ALIAS warptab_core)
set_target_properties(warptab_core PROPERTIES EXPORT_NAME core)
target_include_directories(warptab_core INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                  "$<INSTALL_INTERFACE:include>")
target_compile_features(warptab_core INTERFACE cxx_std_17)
