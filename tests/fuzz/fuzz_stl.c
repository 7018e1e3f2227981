/* The input is an STL file. It is read, mended and turned into cells and cut links. */
#include "target.h"

#include <string.h>

static const char CASE[] = "domain = { cells = [6, 5, 4]; spacing = 1; };"
                           "fluid = { viscosity = 0.1; }; time = { steps = 0; };"
                           "reference = { velocity = 1; };"
                           "geometry = ( { name = \"a\"; type = \"stl\"; file = \"a.stl\"; } );";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target_write("case.cfg", CASE, strlen(CASE));
    target_write("a.stl", data, size);
    const Status status = target_run(true, NULL, NULL);
    g_assert(status == STATUS_OK || status == STATUS_INPUT);
    return 0;
}
