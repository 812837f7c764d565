# The header-only core, which is all that generated headers need.
add_library(warptab_core INTERFACE)
add_library(warptab::core ALIAS warptab_core)
set_target_properties(warptab_core PROPERTIES EXPORT_NAME core)
target_include_directories(warptab_core INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                  "$<INSTALL_INTERFACE:include>")
target_compile_features(warptab_core INTERFACE cxx_std_17)
# A __device__ lambda can then be handed to warptab::for_each.
target_compile_options(warptab_core INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda>")

# libwarptab: fills and array lookups on the CPU, and the C API. It needs no CUDA.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(warptab_runtime STATIC ${sources})
add_library(warptab::runtime ALIAS warptab_runtime)
set_target_properties(warptab_runtime PROPERTIES EXPORT_NAME runtime OUTPUT_NAME warptab POSITION_INDEPENDENT_CODE ON)
target_link_libraries(warptab_runtime PUBLIC warptab::core PRIVATE ${CMAKE_THREAD_LIBS_INIT})
# Highway is used as headers alone, so an installed libwarptab does not depend on it.
set(highway_headers "$<TARGET_PROPERTY:warptab_hwy,INTERFACE_INCLUDE_DIRECTORIES>")
target_include_directories(warptab_runtime SYSTEM PRIVATE "${highway_headers}")

# Adds the kernels, compiled for one instruction set with the flags that follow.
function(warptab_kernels name vectors)
  file(GLOB kernels CONFIGURE_DEPENDS src/kernels/*.cpp)
  add_library(warptab_${name} OBJECT ${kernels})
  set_target_properties(warptab_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(warptab_${name} PRIVATE warptab::core)
  target_include_directories(warptab_${name} PRIVATE src)
  target_include_directories(warptab_${name} SYSTEM PRIVATE "${highway_headers}")
  target_compile_definitions(warptab_${name} PRIVATE WARPTAB_TARGET=${name} WARPTAB_VECTORS=${vectors} NDEBUG
                                                     HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  # A host project's flags must neither change the bits nor leave a function of the core out of line.
  target_compile_options(warptab_${name} PRIVATE -O3 -fno-fast-math -fno-math-errno -fno-trapping-math
                                                 -ffp-contract=off -fno-lto ${ARGN})
  target_sources(warptab_runtime PRIVATE $<TARGET_OBJECTS:warptab_${name}>)
  target_compile_definitions(warptab_runtime PRIVATE WARPTAB_KERNELS_${name})
endfunction()

# Unrolled, the loops over four axes would take minutes to compile.
set_source_files_properties(src/kernels/combine_any.cpp PROPERTIES COMPILE_OPTIONS -O1)
# A polynomial or a hash is one long chain. Left to itself, GCC finishes one register's chain before it starts the next.
set_source_files_properties(src/kernels/word_maps.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
warptab_kernels(scalar 0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2)
  set(avx512 ${avx2} -mavx512f -mavx512cd -mavx512vl -mavx512dq -mavx512bw)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    # With its default tuning, GCC copies a vector in pieces of 16 bytes, which stalls the next load of the whole.
    list(APPEND avx2 -mtune=sapphirerapids)
    list(APPEND avx512 -mtune=sapphirerapids)
  endif()
  warptab_kernels(avx2 1 ${avx2})
  warptab_kernels(avx512 1 ${avx512})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway would take SVE where the flags allow it, and its vectors cannot be members of a struct.
  # It marks its functions as +crypto, so their callers must be too, though none of those instructions is used.
  warptab_kernels(neon 1 -DHWY_BASELINE_TARGETS=HWY_NEON -march=armv8-a+crypto)
endif()
