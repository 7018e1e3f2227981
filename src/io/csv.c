#include "lbm3d/io/csv.h"
#include "lbm3d/base/text.h"
#include "lbm3d/io/files.h"

#include <inttypes.h>
#include <string.h>

Error *csv_create(const char *path, const char *columns)
{
    g_autofree char *header = g_strconcat("step,", columns, "\n", NULL);
    return file_write(path, header, strlen(header));
}

Error *csv_append(const char *path, int64_t step, const double *values, size_t count)
{
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "%" PRId64, step);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(row, ",%s", text_exact(values[i]).text);
    g_string_append_c(row, '\n');
    return file_append(path, row->str);
}
