#include "handle.h"

static herr_t keep_first(unsigned depth, const H5E_error2_t *entry, void *cause)
{
    if (depth == 0)
        *(char **)cause = g_strdup(entry->desc);
    return 0;
}

char *handle_failure(void)
{
    char *cause = NULL;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
    return cause ? cause : g_strdup("HDF5 gave no reason");
}
