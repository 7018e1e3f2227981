#include "listing.h"

#include "lbm3d/io/files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *stem, *extension;
} NAMES[FILE_KINDS] = {
    [FILE_INDEX] = {"fields", ".xmf2"},
    [FILE_MONITOR] = {"monitor", ".csv"},
    [FILE_CASE] = {"case", ".cfg"},
    [FILE_SUMMARY] = {"summary", ".json"},
    [FILE_FIELDS] = {"fields_", ".h5"},
    [FILE_PICTURE] = {"speed_", ".png"},
    [FILE_CHECKPOINT] = {"checkpoint_", ".h5"},
};

char *listing_path(const char *folder, FileKind kind, int64_t step)
{
    g_autofree char *digits =
        kind >= FILE_FIELDS ? g_strdup_printf("%09" PRId64, step) : g_strdup("");
    g_autofree char *name = g_strconcat(NAMES[kind].stem, digits, NAMES[kind].extension, NULL);
    return g_build_filename(folder, name, NULL);
}

/* MPI-IO may add to the name of a partial file, for files of its own. */
static bool recognise(const char *name, ListedFile *file)
{
    for (file->kind = 0; file->kind < FILE_KINDS; file->kind++) {
        if (!g_str_has_prefix(name, NAMES[file->kind].stem))
            continue;
        const char *digits = name + strlen(NAMES[file->kind].stem);
        file->step = file->kind >= FILE_FIELDS && g_ascii_isdigit(*digits)
                         ? g_ascii_strtoll(digits, NULL, 10)
                         : -1;
        g_autofree char *exact = listing_path("", file->kind, MAX(file->step, 0));
        g_autofree char *partial = file_partial_path(exact);
        file->partial = g_str_has_prefix(name, partial);
        if (file->partial || g_str_equal(name, exact))
            return true;
    }
    return false;
}

static void clear_file(void *file)
{
    g_free(((ListedFile *)file)->path);
}

static int compare_steps(const void *one, const void *other)
{
    const ListedFile *a = one, *b = other;
    return (a->step > b->step) - (a->step < b->step);
}

Error *listing_read(const char *folder, GArray **files)
{
    *files = g_array_new(FALSE, FALSE, sizeof(ListedFile));
    g_array_set_clear_func(*files, clear_file);
    struct stat status;
    const int failure = stat(folder, &status) ? errno : 0;
    if (failure == ENOENT)
        return NULL;
    if (failure == ENOTDIR || (!failure && !S_ISDIR(status.st_mode)))
        return error_new(STATUS_INPUT, "%s is not a folder; choose another --output", folder);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) names = g_dir_open(folder, 0, &cause);
    if (!names)
        return error_new(STATUS_MACHINE, "%s", cause->message);
    for (const char *name = g_dir_read_name(names); name; name = g_dir_read_name(names)) {
        ListedFile file;
        if (!recognise(name, &file))
            continue;
        file.path = g_build_filename(folder, name, NULL);
        g_array_append_val(*files, file);
    }
    g_array_sort(*files, compare_steps);
    return NULL;
}
