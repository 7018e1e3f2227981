#include "backend.h"

#include <cuda_runtime_api.h>

enum { OLDEST_ARCHITECTURE = 75 }; /* Turing */

static Error *check(cudaError_t code)
{
    return code ? error_new(STATUS_MACHINE, "the GPU failed: %s", cudaGetErrorString(code)) : NULL;
}

static void *gpu_allocate(size_t bytes)
{
    void *data = NULL;
    if (cudaMalloc(&data, bytes))
        return NULL;
    cudaMemset(data, 0, bytes); /* a failure is reported by the next copy */
    return data;
}

static void gpu_release(void *data)
{
    cudaFree(data);
}

static Error *gpu_copy(void *to, const void *from, size_t bytes)
{
    TRY(check(cudaGetLastError()));
    return check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

static Error *find_gpu(struct cudaDeviceProp *properties)
{
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) || driver == 0)
        return error_new(STATUS_MACHINE, "no NVIDIA driver is installed");
    const cudaError_t code = cudaGetDeviceCount(&count);
    if (code)
        return error_new(STATUS_MACHINE, "%s", cudaGetErrorString(code));
    TRY(check(cudaGetDeviceProperties(properties, 0)));
    if (10 * properties->major + properties->minor < OLDEST_ARCHITECTURE)
        return error_new(STATUS_MACHINE, "the %s is older than Turing", properties->name);
    return check(cudaSetDevice(0));
}

Error *gpu_open(Device *device)
{
    static const Backend backend = {gpu_allocate, gpu_release, gpu_copy};
    struct cudaDeviceProp properties = {0};
    size_t free_bytes = 0, total_bytes = 0;
    TRY(find_gpu(&properties));
    TRY(check(cudaMemGetInfo(&free_bytes, &total_bytes)));
    device->backend = &backend;
    device->kernels[PRECISION_FP32] = kernels_cuda_fp32();
    device->kernels[PRECISION_FP64] = kernels_cuda_fp64();
    device->is_gpu = true;
    device->processors = properties.multiProcessorCount;
    device->shared_bytes = properties.sharedMemPerBlockOptin;
    device->free_bytes = (double)free_bytes;
    g_strlcpy(device->name, properties.name, sizeof device->name);
    return NULL;
}
