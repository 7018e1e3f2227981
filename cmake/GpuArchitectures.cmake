# Which GPUs the kernels are compiled for. Each architecture takes minutes of processor time.

# Sets `result` to a value for CMAKE_CUDA_ARCHITECTURES that `nvcc` can compile. With `all_gpus` it
# has machine code for each generation from Turing to Blackwell. Otherwise it serves this machine's
# GPUs, or Turing if there are none. There is always PTX, which the driver compiles for later GPUs.
function(lbm3d_gpu_architectures result nvcc all_gpus)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${known}")

  if(all_gpus)
    set(wanted 75-real 80 90 100-real 120-real)
    list(JOIN known "|" alternatives)
    list(FILTER wanted INCLUDE REGEX "^(${alternatives})(-real)?$")
    string(REPLACE "80;90" "80-real;90" wanted "${wanted}") # one PTX is enough
    set(${result} ${wanted} PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE report ERROR_QUIET)
  string(REGEX MATCHALL "[^\n]+" present "${report}")
  list(FILTER present INCLUDE REGEX "^[0-9]+\\.[0-9]$") # a failure is also printed there
  list(TRANSFORM present REPLACE "\\." "")
  set(wanted "")
  foreach(gpu ${present})
    set(nearest 75)
    foreach(architecture ${known})
      if(architecture GREATER nearest AND architecture LESS_EQUAL gpu)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND wanted ${nearest})
  endforeach()
  list(REMOVE_DUPLICATES wanted)
  if(NOT wanted)
    set(wanted 75)
  endif()
  set(${result} ${wanted} PARENT_SCOPE)
endfunction()
