/* The input is a case file. It is checked, and if it is small it takes some steps. */
#include "target.h"

#include "lbm3d/case/case.h"

#include <string.h>

/* NULL if the file is refused. */
static char *as_recorded(const char *path)
{
    g_auto(Case) source = {0};
    g_autoptr(Error) error = case_read(path, NULL, &source);
    return error ? NULL : case_text(&source, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target_write("case.cfg", data, size);
    g_autofree char *recorded = as_recorded("case.cfg");
    if (!recorded)
        return 0;

    /* The case.cfg of a run's output must read as the case did. */
    target_write("recorded.cfg", recorded, strlen(recorded));
    g_autofree char *again = as_recorded("recorded.cfg");
    g_auto(GStrv) pieces = g_strsplit(recorded, " # default\n", -1);
    g_autofree char *all_given = g_strjoinv("\n", pieces);
    g_assert_cmpstr(again, ==, all_given);

    if (target_is_quick() && target_run(true, NULL, NULL) == STATUS_OK)
        target_run(false,
                   strstr(recorded, "permeability") ? "permeability.max_steps=2" : "time.steps=2",
                   NULL);
    return 0;
}
