#include "bench_memory.h"
#include "bench_timing.h"

#include "kernels/primitives/bandwidth.h"

#include <math.h>

/* The arrays are far larger than any cache, so that a pass is long beside its launch. Ranks that
 * share a device divide its array sizes among them. */
static const double GPU_ARRAY_BYTES = 0x1p31, CPU_ARRAY_BYTES = 0x1p29, HOST_ARRAY_BYTES = 0x1p28;

enum { PASSES = 4 }; /* in one timed run */

typedef struct {
    const Device *device;
    size_t count, host_count; /* of floats in an array */
    Buffer a, b, c, pinned;
    float *pageable;
    Rate rate;
} Arrays;

static void arrays_clear(Arrays *arrays)
{
    buffer_destroy(&arrays->a);
    buffer_destroy(&arrays->b);
    buffer_destroy(&arrays->c);
    buffer_destroy(&arrays->pinned);
    g_free(arrays->pageable);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrays, arrays_clear)

static size_t floats_in(double bytes)
{
    return (size_t)ceil(bytes / sizeof(float) / BANDWIDTH_BLOCK) * BANDWIDTH_BLOCK;
}

static Error *arrays_create(const Device *device, Arrays *arrays)
{
    const double wanted = (device->is_gpu ? GPU_ARRAY_BYTES : CPU_ARRAY_BYTES) / device->sharers;
    *arrays = (Arrays){.device = device, .count = floats_in(fmin(wanted, device->free_bytes / 5))};
    arrays->host_count = MIN(arrays->count, floats_in(HOST_ARRAY_BYTES));
    TRY(buffer_create(device, arrays->count * sizeof(float), &arrays->a));
    TRY(buffer_create(device, arrays->count * sizeof(float), &arrays->b));
    TRY(buffer_create(device, arrays->count * sizeof(float), &arrays->c));
    bandwidth_kernels(device->is_gpu)->fill(arrays->b.data, arrays->count);
    bandwidth_kernels(device->is_gpu)->fill(arrays->c.data, arrays->count);
    if (!device->is_gpu)
        return NULL;
    arrays->pageable = g_new(float, arrays->host_count);
    TRY(buffer_create_pinned(device, arrays->host_count * sizeof(float), &arrays->pinned));
    bandwidth_kernels_cpu()->fill(arrays->pageable, arrays->host_count);
    bandwidth_kernels_cpu()->fill(arrays->pinned.data, arrays->host_count);
    return NULL;
}

static Error *pass(const Arrays *arrays)
{
    const BandwidthKernels *kernels = bandwidth_kernels(arrays->device->is_gpu);
    const size_t bytes = arrays->host_count * sizeof(float);
    float *host = arrays->rate < RATE_TO_DEVICE_PAGEABLE ? arrays->pinned.data : arrays->pageable;
    switch (arrays->rate) {
    case RATE_COPY:
        kernels->copy(arrays->a.data, arrays->b.data, arrays->count);
        return NULL;
    case RATE_TRIAD:
        kernels->triad(arrays->a.data, arrays->b.data, arrays->c.data, arrays->count);
        return NULL;
    case RATE_TO_DEVICE_PINNED:
    case RATE_TO_DEVICE_PAGEABLE:
        return device_copy(arrays->device, arrays->a.data, host, bytes);
    default:
        return device_copy(arrays->device, host, arrays->b.data, bytes);
    }
}

static Error *passes(void *arrays)
{
    for (int count = 0; count < PASSES; count++)
        TRY(pass(arrays));
    return NULL;
}

static Error *check_last_number(const Arrays *arrays)
{
    const size_t last = arrays->count - 1;
    const float source = bandwidth_pattern(last);
    float found = NAN;
    TRY(device_copy(arrays->device, &found, (float *)arrays->a.data + last, sizeof found));
    if (found == (arrays->rate == RATE_COPY ? source : bandwidth_triad(source, source)))
        return NULL;
    return error_new(STATUS_MACHINE, "the device's memory gave a wrong number, %g", (double)found);
}

static double floats_moved(const Arrays *arrays)
{
    if (arrays->rate > RATE_TRIAD)
        return (double)arrays->host_count;
    return (arrays->rate == RATE_COPY ? 2 : 3) * (double)arrays->count;
}

Error *bench_memory(const World *world, const Device *device, double rates[RATES])
{
    g_auto(Arrays) arrays = {0};
    TRY(world_agree(world, arrays_create(device, &arrays)));
    for (arrays.rate = 0; arrays.rate < RATES; arrays.rate++) {
        double seconds = NAN;
        if (arrays.rate <= RATE_TRIAD || device->is_gpu)
            TRY(bench_time(world, device, passes, &arrays, &seconds));
        if (arrays.rate <= RATE_TRIAD)
            TRY(world_agree(world, check_last_number(&arrays)));
        rates[arrays.rate] = PASSES * floats_moved(&arrays) * sizeof(float) / seconds;
    }
    world_sum(world, rates, RATES);
    return NULL;
}
