cmake_minimum_required(VERSION 3.24)
project(asian LANGUAGES CXX)

if(NOT TARGET warptab::core)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The default of CUDA 12 is too old")
    enable_language(CUDA)
  endif()
  find_package(warptab REQUIRED)
  enable_testing()
endif()

warptab_add_tables(asian_tables MANIFEST tables.toml)
add_executable(asian main.cpp)
target_link_libraries(asian PRIVATE asian_tables)
add_test(NAME example.asian COMMAND asian --cpu)
set(tests example.asian)
set(same_price sh "${CMAKE_CURRENT_SOURCE_DIR}/same_price.sh" $<TARGET_FILE:asian>)

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(asian PRIVATE gpu.cu)
  target_compile_definitions(asian PRIVATE ASIAN_WITH_CUDA)
  add_test(NAME example.asian.gpu COMMAND ${same_price} "ranks: 1, on the GPU" $<TARGET_FILE:asian>)
  set_tests_properties(example.asian.gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
  list(APPEND tests example.asian.gpu)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  target_link_libraries(asian PRIVATE MPI::MPI_CXX)
  target_compile_definitions(asian PRIVATE ASIAN_WITH_MPI)
endif()
foreach(ranks 1 2 3)
  add_test(NAME example.asian.ranks${ranks}
           COMMAND ${same_price} "ranks: ${ranks}, on the CPU"
                   "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:asian> --cpu)
  set_tests_properties(example.asian.ranks${ranks} PROPERTIES DISABLED $<NOT:$<BOOL:${MPI_FOUND}>>)
  list(APPEND tests example.asian.ranks${ranks})
endforeach()

# Open MPI 4 and 5 then run in a container too: as root, on fewer cores than ranks, and on this machine alone.
set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_plm_rsh_agent=false OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${environment}" RESOURCE_LOCK mpi TIMEOUT 600)
