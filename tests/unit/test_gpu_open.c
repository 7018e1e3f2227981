/* Opening a GPU, with stubs for the calls to CUDA that it makes. It needs the toolkit, but no GPU.
 */
#include "testing.h"

#include "processors.h"

#include "kernels/primitives/bandwidth.h"

#include <cuda_runtime_api.h>

enum { FREE_BYTES = 1 << 30, UUID_END = 42 };

static cudaError_t launch_result; /* what the driver says to the launch of a kernel */
static cudaError_t last_error;

static cudaError_t stub_answer(int *answer, int value)
{
    *answer = value;
    return cudaSuccess;
}

static cudaError_t stub_properties(struct cudaDeviceProp *properties)
{
    *properties = (struct cudaDeviceProp){.name = "NVIDIA B200", .major = 10, .minor = 0};
    properties->uuid.bytes[sizeof properties->uuid.bytes - 1] = UUID_END;
    return cudaSuccess;
}

static void stub_launch(G_GNUC_UNUSED float *array, G_GNUC_UNUSED size_t count)
{
    last_error = launch_result;
}

static cudaError_t stub_last_error(void)
{
    return last_error;
}

#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties(properties, index) stub_properties(properties)
#define cudaDriverGetVersion(version) stub_answer(version, 12080)
#define cudaGetDeviceCount(count) stub_answer(count, 1)
#define cudaGetDevice(index) stub_answer(index, 0)
#define cudaDeviceGetAttribute(value, attribute, index) stub_answer(value, 1000)
#define cudaSetDevice(index) ((index) == 0 ? cudaSuccess : cudaErrorInvalidDevice)
#define cudaMemGetInfo(free, total) (*(free) = *(total) = FREE_BYTES, cudaSuccess)
#define cudaMalloc(data, bytes) ((void)(bytes), cudaSuccess)
#define cudaGetLastError() stub_last_error()
#define bandwidth_kernels_cuda() (&(const BandwidthKernels){.fill = stub_launch})

#include "gpu.c" // NOLINT(bugprone-suspicious-include)

/* As under `srun --gpus-per-task=1`. */
TEST(the_only_visible_gpu_is_not_taken_to_be_shared)
{
    Device device = {0};
    launch_result = cudaSuccess;
    assert_succeeds(gpu_open((NodeShare){.rank = 5, .ranks = 8, .cores = 1}, &device));
    assert_near(device.free_bytes, FREE_BYTES, 0);
    assert_int_equal(device.uuid[sizeof device.uuid - 1], UUID_END);
}

TEST(a_gpu_without_code_is_refused_with_the_architecture_to_build)
{
    const cudaError_t refusals[] = {cudaErrorUnsupportedPtxVersion,
                                    cudaErrorNoKernelImageForDevice};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        Device device = {0};
        launch_result = refusals[i];
        g_autoptr(Error) error = gpu_open((NodeShare){.ranks = 1, .cores = 1}, &device);
        const char *message = error ? error->message : "";
        assert_non_null(strstr(message, "NVIDIA B200; build with -DCMAKE_CUDA_ARCHITECTURES=100"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_only_visible_gpu_is_not_taken_to_be_shared),
        cmocka_unit_test(a_gpu_without_code_is_refused_with_the_architecture_to_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
