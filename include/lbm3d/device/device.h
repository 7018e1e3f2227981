/* The processor that runs the kernels, and its memory: a GPU, or the CPU's cores. */
#pragma once

#include "lbm3d/base/error.h"

#include "kernels/lbm/kernel_table.h"

typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU } DeviceChoice;
typedef enum { PRECISION_FP32, PRECISION_FP64, PRECISIONS } Precision;

static inline size_t precision_bytes(Precision precision)
{
    return precision == PRECISION_FP64 ? sizeof(double) : sizeof(float);
}

typedef struct Backend Backend;

typedef struct {
    const Backend *backend;
    const KernelTable *kernels[PRECISIONS];
    bool is_gpu;
    char name[256];
    char why_no_gpu[256]; /* if DEVICE_AUTO fell back to the CPU */
    int processors;       /* threads, or a GPU's multiprocessors */
    size_t shared_bytes;  /* the most that a block may have */
    double free_bytes;    /* when the device was opened */
} Device;

typedef struct {
    const Device *device;
    void *data;
} Buffer;

Error *device_open(DeviceChoice choice, Device *device);

/* The memory is zeroed, and aligned to DEVICE_ALIGNMENT. */
enum { DEVICE_ALIGNMENT = 128 };
Error *buffer_create(const Device *device, size_t bytes, Buffer *buffer);
void buffer_destroy(Buffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_destroy)

/* Copies between the host's memory and the device's, either way, once all kernels launched so far
 * have finished. Reports the failure of any of those. */
Error *device_copy(const Device *device, void *to, const void *from, size_t bytes);
