#include "recorded_case.h"
#include "adoption.h"

#include "lbm3d/base/text.h"
#include "lbm3d/io/files.h"

#include <inttypes.h>
#include <string.h>

Error *recorded_case_write(const Folder *folder)
{
    const Domain *domain = &folder->plan->domain;
    g_autofree char *settings = case_text(folder->source, folder->path);
    g_autofree char *steps = folder->plan->last_step == INT64_MAX
                                 ? g_strdup("")
                                 : g_strdup_printf(", steps = %" PRId64, folder->plan->last_step);
    g_autofree char *text = g_strdup_printf(
        CASE_HEADING LBM3D_VERSION " ran it. From these settings it derived:\n"
                                   "#   cells = [%d, %d, %d], spacing = %s\n"
                                   "#   time_step = %s, tau = %s%s\n" CASE_FILE_LINEAGE
                                   "%016" PRIx64 "\n%s",
        domain->cells[0], domain->cells[1], domain->cells[2], text_exact(domain->spacing).text,
        text_exact(folder->plan->units.time_step).text, text_exact(folder->plan->units.tau).text,
        steps, folder->run.lineage, settings);
    g_autofree char *path = output_path(folder->path, FILE_CASE, 0);
    if (folder_is_input(folder, path))
        return NULL;
    TRY(file_write_partial(path, text, strlen(text)));
    return manifest_publish(folder->manifest, path, RECORD_CONTENT);
}
