#include "backend.h"

#include "lbm3d/base/text.h"

Error *device_open(DeviceChoice choice, Device *device)
{
    *device = (Device){0};
    if (choice != DEVICE_CPU) {
        g_autoptr(Error) refusal = gpu_open(device);
        if (!refusal)
            return NULL;
        if (choice == DEVICE_GPU)
            return error_new(STATUS_MACHINE, "no usable GPU: %s; use --device cpu to run without",
                             refusal->message);
        g_strlcpy(device->why_no_gpu, refusal->message, sizeof device->why_no_gpu);
    }
    cpu_open(device);
    return NULL;
}

Error *buffer_create(const Device *device, size_t bytes, Buffer *buffer)
{
    *buffer = (Buffer){device, device->backend->allocate(bytes)};
    if (!buffer->data)
        return error_new(STATUS_MACHINE,
                         "out of memory on the %s: %s more were needed, and %s were free at the "
                         "start; use fewer cells",
                         device->is_gpu ? "GPU" : "CPU", text_bytes((double)bytes).text,
                         text_bytes(device->free_bytes).text);
    return NULL;
}

void buffer_destroy(Buffer *buffer)
{
    if (buffer->data)
        buffer->device->backend->release(buffer->data);
    buffer->data = NULL;
}

Error *device_copy(const Device *device, void *to, const void *from, size_t bytes)
{
    return device->backend->copy(to, from, bytes);
}
