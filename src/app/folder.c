#include "folder.h"

#include "lbm3d/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

char *folder_step_name(StepFile kind, int64_t step)
{
    return g_strdup_printf(
        kind == STEP_FIELDS ? "fields_%09" PRId64 ".h5" : "speed_%09" PRId64 ".png", step);
}

static bool is_output_name(const char *name)
{
    return g_regex_match_simple("^(fields_\\d{9,}\\.h5|speed_\\d{9,}\\.png|\\Q" INDEX_FILE
                                "\\E|\\Q" MONITOR_FILE "\\E|\\Q" CASE_FILE "\\E|\\Q" SUMMARY_FILE
                                "\\E)(\\Q" PARTIAL_SUFFIX "\\E)?\\z",
                                name, G_REGEX_RAW, 0);
}

/* The paths of the files in the folder that bear the names of a run's output. */
static Error *list_output(const char *folder, GPtrArray **paths)
{
    *paths = g_ptr_array_new_with_free_func(g_free);
    struct stat status;
    const int failure = stat(folder, &status) ? errno : 0;
    if (failure == ENOENT)
        return NULL;
    if (failure == ENOTDIR || (!failure && !S_ISDIR(status.st_mode)))
        return error_new(STATUS_INPUT, "%s is not a folder; choose another --output", folder);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return error_new(STATUS_MACHINE, "%s", cause->message);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (is_output_name(name))
            g_ptr_array_add(*paths, g_build_filename(folder, name, NULL));
    return NULL;
}

static gboolean same_file(const void *one_path, const void *other_path)
{
    struct stat one, other;
    return stat(one_path, &one) == 0 && stat(other_path, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* People call their own files case.cfg too. */
static bool is_foreign_case(const char *path)
{
    g_autofree char *text = NULL;
    return g_str_has_suffix(path, "/" CASE_FILE) && g_file_get_contents(path, &text, NULL, NULL) &&
           !g_str_has_prefix(text, CASE_FILE_HEADING);
}

static Error *list_replaceable(const FolderOptions *options, GPtrArray **paths)
{
    TRY(list_output(options->path, paths));
    for (unsigned i = 0; i < (*paths)->len; i++) {
        const char *path = g_ptr_array_index(*paths, i);
        if (g_ptr_array_find_with_equal_func((GPtrArray *)options->inputs, path, same_file, NULL))
            return error_new(STATUS_INPUT,
                             "%s is an input of this run, and its output would replace "
                             "it; choose another --output",
                             path);
        if (is_foreign_case(path))
            return error_new(STATUS_INPUT,
                             "%s was not written by lbm3d, and a run would replace it; "
                             "rename it, or choose another --output",
                             path);
    }
    if ((*paths)->len > 0 && !options->overwrite)
        return error_new(STATUS_INPUT,
                         "%s holds the output of an earlier run; add --overwrite to "
                         "replace it, or choose another --output",
                         options->path);
    return NULL;
}

Error *folder_check(const FolderOptions *options)
{
    g_autoptr(GPtrArray) paths = NULL;
    return list_replaceable(options, &paths);
}

/* The descriptor stays open, and so holds the lock. A file system without locks goes unguarded. */
static Error *lock(const char *folder)
{
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(errno, "cannot open %s", folder);
    if (flock(descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return error_new(STATUS_INPUT,
                         "another run is writing to %s; wait for it, or choose another --output",
                         folder);
    return NULL;
}

Error *folder_claim(const FolderOptions *options)
{
    if (g_mkdir_with_parents(options->path, 0777))
        return error_from_errno(errno, "cannot create the output folder %s", options->path);
    TRY(lock(options->path));
    g_autoptr(GPtrArray) paths = NULL;
    TRY(list_replaceable(options, &paths));
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = g_ptr_array_index(paths, i);
        if (unlink(path))
            return error_from_errno(errno, "cannot remove %s", path);
    }
    return NULL;
}
