/* The input is a scan with a header, whose first byte tells its format. */
#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = size == 0 || data[0] == 0x93 ? "a.npy" : data[0] == 'N' ? "a.nrrd" : "a.mha";
    g_autofree char *text =
        g_strdup_printf("domain = { spacing = 1; }; permeability = { axes = \"x\"; };"
                        "geometry = ( { name = \"a\"; file = \"%s\"; threshold = 0.5; } );",
                        name);
    target_write("case.cfg", text, strlen(text));
    target_write(name, data, size);
    if (!target_is_quick())
        return 0;
    const Status status = target_run(true, NULL, NULL);
    g_assert(status == STATUS_OK || status == STATUS_INPUT);
    return 0;
}
