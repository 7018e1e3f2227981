pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
# Debian's interpreter is the one that sees Debian's pytest and h5py.
find_program(LBM3D_PYTHON python3 HINTS /usr/bin REQUIRED)

function(add_unit_test name)
  add_executable(test_${name} unit/test_${name}.c)
  target_link_libraries(test_${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_unit_test(box base)
add_unit_test(extension flow)
add_unit_test(formula setup)
add_unit_test(geometry geometry)
add_unit_test(host_memory device)
target_include_directories(test_host_memory PRIVATE ${PROJECT_SOURCE_DIR}/src/device)
add_unit_test(physics base)
target_compile_definitions(test_physics PRIVATE REAL_BITS=64)
add_unit_test(placement geometry OpenMP::OpenMP_C)
add_unit_test(q16 base)
target_compile_definitions(test_q16 PRIVATE REAL_BITS=32 STORE_Q16)
add_unit_test(schedule setup)
add_unit_test(step boundary)
add_unit_test(stl geometry)
add_unit_test(storage lbm)
add_unit_test(time_series diagnostics)
add_unit_test(wall_law base)

add_unit_test(gather_scatter parallel)
add_unit_test(layout lbm)
add_unit_test(poisson poisson)

set(mpirun ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe --bind-to none
  --mca pml ob1 --mca mpi_yield_when_idle 1 -n 3)
add_test(NAME gather_scatter_ranks COMMAND ${mpirun} $<TARGET_FILE:test_gather_scatter>)
add_test(NAME gather_scatter_gpu COMMAND ${mpirun} $<TARGET_FILE:test_gather_scatter> gpu)
add_test(NAME poisson_ranks COMMAND ${mpirun} $<TARGET_FILE:test_poisson>)
add_test(NAME poisson_gpu COMMAND ${mpirun} $<TARGET_FILE:test_poisson> gpu)
add_unit_test(gpu_sharing parallel)
add_test(NAME gpu_sharing_ranks COMMAND ${mpirun} $<TARGET_FILE:test_gpu_sharing>)
if(CMAKE_CUDA_COMPILER)
  add_unit_test(gpu_open device CUDA::cudart_static)
  target_include_directories(test_gpu_open PRIVATE ${PROJECT_SOURCE_DIR}/src/device)
endif()
add_test(NAME step_gpu COMMAND test_step gpu)
set_tests_properties(gather_scatter_gpu poisson_gpu step_gpu PROPERTIES SKIP_RETURN_CODE 77)

set(pytest ${LBM3D_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/program
  --program=$<TARGET_FILE:lbm3d> -q -rsf --tb=short)
# One worker more than there are cores fills the time in which runs wait for MPI to start.
include(ProcessorCount)
ProcessorCount(cores)
math(EXPR workers "${cores} + 1")
add_test(NAME program COMMAND ${pytest} -m "not gpu" --numprocesses=${workers} --maxprocesses=8
  $<$<BOOL:${LBM3D_SANITIZE}>:--sample> COMMAND_EXPAND_LISTS)
set_tests_properties(program PROPERTIES COST 100)
add_test(NAME program_gpu COMMAND ${pytest} -m gpu)
# Some of these tests fill the GPU's memory.
set_tests_properties(program_gpu PROPERTIES RUN_SERIAL ON)
set_tests_properties(program_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED[^\n]*no usable GPU")

# Without LBM3D_FUZZ, a fuzz target is a test that replays its seeds.
file(GLOB fuzz_targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds fuzz/seeds/*)
foreach(target ${fuzz_targets})
  add_executable(fuzz_${target} fuzz/fuzz_${target}.c fuzz/target.c)
  target_link_libraries(fuzz_${target} PRIVATE app)
  if(LBM3D_FUZZ)
    target_compile_definitions(fuzz_${target} PRIVATE LIBFUZZER)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${target} PRIVATE fuzz/replay.c)
  endif()
  file(GLOB seeds CONFIGURE_DEPENDS fuzz/seeds/${target}/*)
  add_test(NAME fuzz_${target} COMMAND fuzz_${target} ${seeds})
endforeach()

# Tests run side by side, so no thread may spin while it waits.
set(environment OMP_WAIT_POLICY=passive)
if(LBM3D_SANITIZE)
  target_sources(parallel PRIVATE mpi_leaks.c)
  # It would take minutes, and the whole-program tests reach the same code on several ranks.
  set_tests_properties(poisson_ranks PROPERTIES DISABLED ON)
  # GCC 12's leak check can crash on the thread-local storage of Open MPI's plug-ins, if it tracks that.
  list(APPEND environment ASAN_OPTIONS=intercept_tls_get_addr=0:exitcode=99 UBSAN_OPTIONS=exitcode=99
    G_SLICE=always-malloc # or GLib's own allocator would hide leaks
    LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
endif()
get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES ENVIRONMENT "${environment}")

add_subdirectory(benchmarks)
