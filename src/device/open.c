#include "lbm3d/device/open.h"
#include "processors.h"

Error *device_open(DeviceChoice choice, NodeShare share, Device *device)
{
    *device = (Device){0};
    if (choice != DEVICE_CPU) {
        g_autoptr(Error) refusal = gpu_open(share, device);
        if (!refusal)
            return NULL;
        if (choice == DEVICE_GPU)
            return error_new(STATUS_MACHINE, "no usable GPU: %s; use --device cpu to run without",
                             refusal->message);
        g_strlcpy(device->why_no_gpu, refusal->message, sizeof device->why_no_gpu);
    }
    cpu_open(share, device);
    return NULL;
}
