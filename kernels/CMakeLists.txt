# Each table of kernels is one source for each back end. The lattice's is compiled for each scheme
# and precision.
add_library(kernels STATIC tables.c)
lbm3d_publish_headers(kernels ${CMAKE_CURRENT_SOURCE_DIR} kernels)

if(LBM3D_FUZZ) # the kernels parse nothing, and would take Clang many minutes
  add_compile_options(-O0 -fno-sanitize=fuzzer-no-link)
endif()

if(LBM3D_SANITIZE) # this one check doubles the kernels' time to compile and to run
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-sanitize-address-use-after-scope>)
endif()

function(add_kernel_table table source runtime)
  add_library(${table} OBJECT ${source})
  target_compile_definitions(${table} PRIVATE KERNEL_TABLE=${table} ${ARGN})
  target_include_directories(${table} PRIVATE $<TARGET_PROPERTY:kernels,INCLUDE_DIRECTORIES>)
  target_link_libraries(${table} PRIVATE ${runtime})
  target_sources(kernels PRIVATE $<TARGET_OBJECTS:${table}>)
endfunction()

function(add_backend backend extension runtime)
  foreach(scheme moments populations)
    foreach(bits 32 64)
      add_kernel_table(${scheme}_${backend}_fp${bits} ${backend}/${scheme}.${extension} ${runtime}
        REAL_BITS=${bits})
    endforeach()
  endforeach()
  add_kernel_table(moments_${backend}_q16 ${backend}/moments.${extension} ${runtime}
    REAL_BITS=32 STORE_Q16)
  foreach(job projection arrays)
    foreach(bits 32 64)
      add_kernel_table(${job}_${backend}_fp${bits} ${backend}/${job}.${extension} ${runtime}
        REAL_BITS=${bits})
    endforeach()
  endforeach()
  add_kernel_table(arrays_${backend}_q16 ${backend}/arrays.${extension} ${runtime}
    REAL_BITS=32 STORE_Q16)
  add_kernel_table(poisson_kernels_${backend} ${backend}/poisson.${extension} ${runtime})
  add_kernel_table(bandwidth_kernels_${backend} ${backend}/bandwidth.${extension} ${runtime}
    REAL_BITS=32)
  target_link_libraries(kernels PRIVATE ${runtime})
endfunction()

add_backend(cpu c OpenMP::OpenMP_C)
if(CMAKE_CUDA_COMPILER)
  add_backend(cuda cu CUDA::cudart_static)
  target_compile_definitions(kernels PRIVATE LBM3D_CUDA)
endif()
