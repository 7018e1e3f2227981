#include "memory_check.h"

#include "lbm3d/base/text.h"
#include "lbm3d/device/device.h"

Error *memory_check(double bytes, const char *remedy, const char *format, ...)
{
    const double free_bytes = device_host_free_bytes();
    if (bytes <= free_bytes)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *subject = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_new(STATUS_MACHINE,
                     "not enough memory: %s needs %s on the host, which has %s free; %s", subject,
                     text_bytes(bytes).text, text_bytes(free_bytes).text, remedy);
}
