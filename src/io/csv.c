#include "lbm3d/io/csv.h"
#include "lbm3d/base/text.h"
#include "lbm3d/io/files.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static int count_names(const char *names)
{
    int count = names && *names;
    for (; names && *names; names++)
        count += *names == ',';
    return count;
}

static int count_columns(CsvColumns columns, const char *further)
{
    return count_names(columns.required) + count_names(further);
}

static char *header_of(CsvColumns columns, const char *further)
{
    return g_strjoin(",", "step", columns.required, *further ? further : NULL, NULL);
}

/* The place of a name among `names`, which may be NULL; negative if it is not there. */
static int find_name(const char *names, const char *name)
{
    g_auto(GStrv) all = g_strsplit(names ? names : "", ",", -1);
    for (int i = 0; all[i]; i++)
        if (g_str_equal(all[i], name))
            return i;
    return -1;
}

/* The names `kept`, and then those of `wanted` that they lack, as an interned string. */
static const char *unite_names(const char *kept, const char *wanted)
{
    g_autoptr(GString) names = g_string_new(kept);
    g_auto(GStrv) all = g_strsplit(wanted ? wanted : "", ",", -1);
    for (char **name = all; *name; name++)
        if (find_name(kept, *name) < 0)
            g_string_append_printf(names, "%s%s", names->len ? "," : "", *name);
    return g_intern_string(names->str);
}

/* The step of a line that holds a step and `width` numbers; negative for any other line. */
static int64_t step_of_row(const char *line, int width)
{
    char *end = NULL;
    const int64_t step = g_ascii_strtoll(line, &end, 10);
    for (; width > 0 && *end == ','; width--) {
        const char *number = end + 1;
        g_ascii_strtod(number, &end);
        if (end == number)
            return -1;
    }
    return g_ascii_isdigit(*line) && width == 0 && !*end ? step : -1;
}

/* Whether an unfinished last line could be the start of a row after `step`. The rows up to a
 * checkpoint are on the disk before it is, so none of them can be unfinished. */
static bool starts_later_row(const char *line, int64_t step)
{
    return g_ascii_isdigit(*line) && !line[strspn(line, G_CSET_DIGITS ",.+-einfa")] &&
           (!strchr(line, ',') || g_ascii_strtoll(line, NULL, 10) > step);
}

typedef struct {
    CsvColumns columns;
    int64_t step;
    CsvContents contents;
    FILE *copy; /* gets the rows up to the step; may be NULL */
    const char *copy_further;
} Scan;

/* A spreadsheet may put a byte-order mark before the header. */
static void scan_header(Scan *scan, const char *line)
{
    g_autofree char *required = header_of(scan->columns, "");
    const char *start = strstr(line, required), *rest = start ? start + strlen(required) : NULL;
    const bool goes_on = rest && *rest == ',' &&
                         (scan->columns.is_extensible
                              ? g_regex_match_simple("^(,[A-Za-z0-9_]+)+$", rest, G_REGEX_RAW, 0)
                              : g_strcmp0(rest + 1, scan->columns.optional) == 0);
    CsvContents *contents = &scan->contents;
    contents->further = g_intern_string(goes_on ? rest + 1 : "");
    contents->has_header = goes_on || (rest && !*rest);
    contents->edited |= !contents->has_header || start != line;
}

static void scan_row(Scan *scan, const char *line)
{
    CsvContents *contents = &scan->contents;
    const int width = count_columns(scan->columns, contents->further);
    const int64_t step = step_of_row(line, width);
    if (step < MAX(contents->last_step, 0)) {
        contents->edited = true;
        return;
    }
    contents->has_later_rows |= step > scan->step;
    if (step > scan->step)
        return;
    contents->last_step = step;
    if (!scan->copy)
        return;
    fputs(line, scan->copy);
    for (int i = width; i < count_columns(scan->columns, scan->copy_further); i++)
        fputs(",nan", scan->copy);
    fputc('\n', scan->copy);
}

static void scan_file(const char *path, Scan *scan)
{
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    g_autofree char *line = NULL;
    CsvContents *contents = &scan->contents;
    *contents = (CsvContents){.further = "", .last_step = -1};
    size_t room = 0;
    for (ssize_t bytes = 0; file && (bytes = getline(&line, &room, file)) > 0;) {
        contents->torn = line[bytes - 1] != '\n';
        contents->edited |= (ssize_t)strlen(g_strchomp(line)) != bytes - !contents->torn;
        if (!contents->has_header)
            scan_header(scan, line);
        else if (!contents->torn || !starts_later_row(line, scan->step))
            scan_row(scan, line);
    }
    contents->edited |= file ? !feof(file) : file_exists(path);
}

CsvContents csv_scan(const char *path, CsvColumns columns, int64_t step)
{
    Scan scan = {.columns = columns, .step = step};
    scan_file(path, &scan);
    return scan.contents;
}

Error *csv_continue(Manifest *manifest, CsvHistory *history, int64_t step)
{
    const char *path = history->path;
    const CsvContents found = csv_scan(path, history->columns, step);
    const bool own = manifest_ownership(manifest, path) == OWNERSHIP_OWN && !found.edited;
    history->further =
        unite_names(found.further, history->has_optional ? history->columns.optional : NULL);
    history->last_step = found.last_step;
    if (own && found.has_header && g_str_equal(found.further, history->further) &&
        !found.has_later_rows && !found.torn && !file_is_shared(path))
        return NULL;

    Scan scan = {history->columns, step, .copy_further = history->further};
    g_autofree char *header = header_of(history->columns, history->further);
    TRY(file_open_partial(path, &scan.copy));
    fprintf(scan.copy, "%s\n", header);
    scan_file(path, &scan);
    TRY(file_close_partial(path, scan.copy));
    /* A checkpoint vouches for these rows, so they reach the disk before the old ones leave it. */
    g_autofree char *partial = file_partial_path(path);
    if (found.last_step >= 0)
        TRY(file_sync(partial));
    if (found.edited || scan.contents.edited)
        TRY(manifest_set_aside(manifest, path));
    return manifest_publish(manifest, path, RECORD_NAME);
}

/* The rows as lines of the history's columns. The caller frees them. */
static char *format_rows(const CsvHistory *history, const CsvRows *rows)
{
    const int required = count_names(history->columns.required);
    const int stride = count_columns(history->columns, history->columns.optional);
    const int width = count_columns(history->columns, history->further);
    g_auto(GStrv) further = g_strsplit(history->further, ",", -1);
    g_autofree int *sources = g_new0(int, width);
    for (int column = 0; column < width; column++) {
        const int place = column < required
                              ? 0
                              : find_name(history->columns.optional, further[column - required]);
        sources[column] = column < required ? column : place < 0 ? -1 : required + place;
    }
    GString *text = g_string_new(NULL);
    for (int row = 0; row < rows->count; row++) {
        g_string_append_printf(text, "%" PRId64, rows->step);
        for (int column = 0; column < width; column++)
            g_string_append_printf(
                text, ",%s",
                text_exact(sources[column] < 0 ? NAN : rows->values[row * stride + sources[column]])
                    .text);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

Error *csv_append(Manifest *manifest, CsvHistory *history, const CsvRows *rows)
{
    while (rows->step > history->last_step) {
        g_autofree char *text = format_rows(history, rows);
        bool is_gone = false;
        TRY(file_append(history->path, text, &is_gone));
        if (is_gone) {
            log_warning(manifest->log, "%s is gone, so it begins again at step %" PRId64,
                        history->path, rows->step);
            TRY(csv_continue(manifest, history, -1));
        } else {
            history->last_step = rows->step;
        }
    }
    return NULL;
}
