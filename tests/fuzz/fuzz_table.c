/* The input is a table of time and value, for the factor of an inlet. */
#include "target.h"

#include <string.h>

static const char CASE[] = "domain = { cells = [4, 1, 1]; spacing = 1; };"
                           "fluid = { viscosity = 0.1; }; time = { steps = 0; };"
                           "boundaries = { x_max = { type = \"pressure\"; };"
                           "x_min = { type = \"velocity\"; velocity = [1, 0, 0];"
                           "factor = { file = \"a.csv\"; }; }; };";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target_write("case.cfg", CASE, strlen(CASE));
    target_write("a.csv", data, size);
    const Status status = target_run(true, NULL, NULL);
    g_assert(status == STATUS_OK || status == STATUS_INPUT);
    return 0;
}
