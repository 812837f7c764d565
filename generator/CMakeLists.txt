# One library for each stage. A stage may use those before it.
function(warptab_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(warptab_${name} STATIC ${sources})
  warptab_combine_folders(warptab_${name})
  # The Python module links the stages too.
  set_target_properties(warptab_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

warptab_stage(base)
target_include_directories(warptab_base PUBLIC .)
target_link_libraries(warptab_base PUBLIC warptab_fmt warptab_json warptab_boost warptab_xxhash warptab::core
                                          Threads::Threads)
# Output is the same bytes on every machine, with or without a fused multiply-add.
target_compile_options(warptab_base PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
# GCC 12 drops the rounding from (double)(float)x when it joins two such statements into one vector operation.
target_compile_options(warptab_base PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-tree-slp-vectorize>")

warptab_stage(manifest)
target_link_libraries(warptab_manifest PUBLIC warptab_base PRIVATE warptab_toml)

warptab_stage(read)
target_link_libraries(warptab_read PUBLIC warptab_base)

warptab_stage(sobol)
target_link_libraries(warptab_sobol PUBLIC warptab_manifest warptab_read PRIVATE ${CMAKE_DL_LIBS})

warptab_stage(lut)
target_link_libraries(warptab_lut PUBLIC warptab_manifest warptab_read)

warptab_stage(plan)
target_link_libraries(warptab_plan PUBLIC warptab_sobol warptab_lut PRIVATE warptab_toml ${CMAKE_DL_LIBS})

warptab_stage(emit)
target_link_libraries(warptab_emit PUBLIC warptab_plan)

warptab_stage(report)
target_link_libraries(warptab_report PUBLIC warptab_emit)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warptab ${commands})
warptab_combine_folders(warptab)
add_executable(warptab::generator ALIAS warptab)
target_link_libraries(warptab PRIVATE warptab_report warptab_cli11)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS WARPTAB_VERSION="${PROJECT_VERSION}")

# The build tree has the shape of an install, so that the program finds its files in one way.
set(prefix "${PROJECT_BINARY_DIR}")
set(configurations .)
if(CMAKE_CONFIGURATION_TYPES)
  set(prefix "${PROJECT_BINARY_DIR}/$<CONFIG>")
  set(configurations ${CMAKE_CONFIGURATION_TYPES})
endif()
set(WARPTAB_BIN "${prefix}/bin" PARENT_SCOPE)
set_target_properties(warptab PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${prefix}/bin" EXPORT_NAME generator)
# A host's CMAKE_RUNTIME_OUTPUT_DIRECTORY_<CONFIG> would take the program away from its templates.
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER "${configuration}" configuration)
  set_property(TARGET warptab PROPERTY RUNTIME_OUTPUT_DIRECTORY_${configuration})
endforeach()
foreach(configuration IN LISTS configurations)
  set(tree "${PROJECT_BINARY_DIR}/${configuration}")
  file(MAKE_DIRECTORY "${tree}/share/warptab")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/templates" "${tree}/share/warptab/templates" SYMBOLIC)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/tables" "${tree}/share/warptab/tables" SYMBOLIC)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime/include" "${tree}/include" SYMBOLIC)
endforeach()
