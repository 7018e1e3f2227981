cmake_minimum_required(VERSION 3.22)
project(lbm3d VERSION 0.1.0 LANGUAGES C)

option(LBM3D_CUDA "Build the GPU kernels, if nvcc is found" ON)
option(LBM3D_ALL_GPUS "Build for every generation of GPU, and not only for this machine's" OFF)
option(LBM3D_TESTS "Build the tests" OFF)
option(LBM3D_WERROR "Treat warnings as errors" OFF)
option(LBM3D_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(LBM3D_FUZZ "Build the fuzz targets with libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON) # lets Make compile the modules beside the kernels

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

# A module can include only the headers of those that it uses, directly or not.
add_subdirectory(kernels)
lbm3d_module(base USES kernels PkgConfig::GLIB PkgConfig::XXHASH m)
lbm3d_module(device USES base PRIVATE OpenMP::OpenMP_C)
lbm3d_module(parallel USES device MPI::MPI_C)
lbm3d_module(grid USES parallel)
lbm3d_module(geometry USES grid PRIVATE TIFF::TIFF ZLIB::ZLIB OpenMP::OpenMP_C)
lbm3d_module(lbm USES geometry)
lbm3d_module(poisson USES geometry PRIVATE OpenMP::OpenMP_C)
lbm3d_module(flow USES lbm poisson PRIVATE PkgConfig::MUPARSER OpenMP::OpenMP_C)
lbm3d_module(io USES grid HDF5::HDF5 PRIVATE PNG::PNG OpenMP::OpenMP_C)
lbm3d_module(case USES flow PRIVATE PkgConfig::LIBCONFIG)

if(CMAKE_CUDA_COMPILER)
  set_source_files_properties(src/device/gpu_absent.c PROPERTIES HEADER_FILE_ONLY ON)
  target_link_libraries(device PRIVATE CUDA::cudart_static)
else()
  set_source_files_properties(src/device/gpu.c PROPERTIES HEADER_FILE_ONLY ON)
endif()
# The settings table names only the members that each setting needs.
set_source_files_properties(src/case/settings.c PROPERTIES
  COMPILE_OPTIONS -Wno-missing-field-initializers)

file(GLOB app_sources CONFIGURE_DEPENDS src/app/*.c)
list(FILTER app_sources EXCLUDE REGEX "/main\\.c$")
add_library(app STATIC ${app_sources})
target_include_directories(app INTERFACE src/app)
target_link_libraries(app PUBLIC case io PRIVATE PkgConfig::CJSON)
add_executable(lbm3d src/app/main.c)
target_link_libraries(lbm3d PRIVATE app)
target_compile_definitions(app PUBLIC LBM3D_VERSION="${PROJECT_VERSION}")

include(cmake/Install.cmake)

if(LBM3D_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
