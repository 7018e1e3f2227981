/* The TIFF files of a folder. */
#include "stack.h"

#include <string.h>

bool tiff_is_named(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension &&
           (!g_ascii_strcasecmp(extension, ".tif") || !g_ascii_strcasecmp(extension, ".tiff"));
}

static int compare_names(const void *one, const void *other)
{
    g_autofree char *a = g_utf8_collate_key_for_filename(*(char *const *)one, -1);
    g_autofree char *b = g_utf8_collate_key_for_filename(*(char *const *)other, -1);
    return strcmp(a, b);
}

/* Returns the last number in a file's name; zero if the name has none. */
static double number_in(const char *path)
{
    const char *end = strrchr(path, '.');
    while (end[-1] != '/' && !g_ascii_isdigit(end[-1]))
        end--;
    while (g_ascii_isdigit(end[-1]))
        end--;
    return (double)g_ascii_strtoull(end, NULL, 10);
}

static Error *check_numbers(char *const *paths, unsigned count)
{
    for (unsigned i = 2; i < count; i++)
        if (number_in(paths[i]) - number_in(paths[i - 1]) !=
            number_in(paths[1]) - number_in(paths[0]))
            return error_new(STATUS_INPUT,
                             "the slices %s, %s and %s are not numbered evenly; restore a missing "
                             "one, or move away a file that is no slice",
                             paths[i - 2], strrchr(paths[i - 1], '/') + 1,
                             strrchr(paths[i], '/') + 1);
    return NULL;
}

Error *slices_list(const char *folder, GPtrArray *paths)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &failure);
    if (!entries)
        return error_new(STATUS_INPUT, "%s", failure->message);
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries))
        if (*name != '.' && tiff_is_named(name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_names);
    return check_numbers((char *const *)paths->pdata, paths->len);
}
