#include "lbm3d/io/csv.h"
#include "lbm3d/base/text.h"
#include "lbm3d/io/files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

Error *csv_start(const char *path, const char *columns, int64_t kept_step)
{
    const CsvCut cut = csv_find_cut(path, kept_step);
    if (cut.last_step >= 0)
        return truncate(path, (off_t)cut.bytes) ? error_from_errno(errno, "cannot write %s", path)
                                                : NULL;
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

CsvCut csv_find_cut(const char *path, int64_t step)
{
    CsvCut cut = {.last_step = -1};
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    while (cut.bytes < size && !cut.has_later_rows) {
        const char *line = g_mapped_file_get_contents(file) + cut.bytes;
        const char *end = memchr(line, '\n', size - cut.bytes);
        if (!end || (cut.bytes > 0 && !g_ascii_isdigit(*line)))
            break;
        const int64_t row_step = cut.bytes > 0 ? g_ascii_strtoll(line, NULL, 10) : -1;
        cut.has_later_rows = row_step > step;
        if (!cut.has_later_rows)
            cut = (CsvCut){.last_step = row_step, .bytes = cut.bytes + (size_t)(end - line) + 1};
    }
    return cut;
}
