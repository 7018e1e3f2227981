#include "lbm3d/output/output_files.h"
#include "lbm3d/io/files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *stem, *extension, *columns;
} NAMES[FILE_KINDS] = {
    [FILE_INDEX] = {"fields", ".xmf2", NULL},
    [FILE_SURFACE_INDEX] = {"surfaces", ".xmf2", NULL},
    [FILE_CASE] = {"case", ".cfg", NULL},
    [FILE_SUMMARY] = {"summary", ".json", NULL},
    [FILE_MONITOR] = {"monitor", ".csv",
                      "time,kinetic_energy,max_speed,mean_density,density_deviation"},
    [FILE_FORCES] = {"forces_", ".csv", "time,fx,fy,fz,mx,my,mz"},
    [FILE_FLOW] = {"flow_", ".csv", "time,flow_rate,mean_pressure"},
    [FILE_PROBE] = {"probe_", ".csv", "time,x,y,z,ux,uy,uz,p"},
    [FILE_HEAT] = {"heat_", ".csv", "time,heat_flow,mean_temperature,max_temperature"},
    [FILE_SCALAR] = {"scalar_", ".csv", "time,mean,deviation,min,max"},
    [FILE_FIELDS] = {"fields_", ".h5", NULL},
    [FILE_EARLIER_INDEX] = {"fields_", ".xmf2", NULL},
    [FILE_PICTURE] = {"speed_", ".png", NULL},
    [FILE_SURFACE] = {"surface_", ".h5", NULL},
    [FILE_CHECKPOINT] = {"checkpoint_", ".h5", NULL},
};

char *output_named_path(const char *folder, FileKind kind, const char *name)
{
    g_autofree char *file = g_strconcat(NAMES[kind].stem, name, NAMES[kind].extension, NULL);
    return g_build_filename(folder, file, NULL);
}

char *output_path(const char *folder, FileKind kind, int64_t step)
{
    g_autofree char *digits =
        kind >= FILE_FIELDS ? g_strdup_printf("%09" PRId64, step) : g_strdup("");
    return output_named_path(folder, kind, digits);
}

char *output_surface_path(const char *folder, const char *body, int64_t step)
{
    g_autofree char *name = g_strdup_printf("%s_%09" PRId64, body, step);
    return output_named_path(folder, FILE_SURFACE, name);
}

char *output_surface_body(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *body = name + strlen(NAMES[FILE_SURFACE].stem), *end = strrchr(body, '_');
    return g_strndup(body, end ? (size_t)(end - body) : 0);
}

CsvColumns output_columns(FileKind kind)
{
    return (CsvColumns){NAMES[kind].columns, kind == FILE_FORCES ? "cx,cy,cz" : NULL,
                        kind == FILE_FLOW || kind == FILE_PROBE};
}

/* MPI-IO may add to the name of a partial HDF5 file, for files of its own. */
static bool is_of_kind(const char *name, OutputFile *file)
{
    if (output_is_named(file->kind)) {
        file->partial = g_str_has_suffix(name, ".csv" PARTIAL_SUFFIX);
        return file->partial || g_str_has_suffix(name, ".csv");
    }
    const bool has_body = file->kind == FILE_SURFACE;
    const char *digits = has_body ? strrchr(name, '_') + 1 : name + strlen(NAMES[file->kind].stem);
    if (file->kind >= FILE_FIELDS && g_ascii_isdigit(*digits))
        file->step = g_ascii_strtoll(digits, NULL, 10);
    g_autofree char *body = has_body ? output_surface_body(name) : NULL;
    g_autofree char *exact = has_body ? output_surface_path("", body, MAX(file->step, 0))
                                      : output_path("", file->kind, MAX(file->step, 0));
    g_autofree char *partial = file_partial_path(exact);
    file->partial = g_str_has_suffix(exact, ".h5") ? g_str_has_prefix(name, partial)
                                                   : g_str_equal(name, partial);
    return file->partial || g_str_equal(name, exact);
}

bool output_recognise(OutputFile *file)
{
    g_autofree char *name = g_path_get_basename(file->path);
    file->step = -1;
    for (file->kind = 0; file->kind < FILE_KINDS; file->kind++)
        if (g_str_has_prefix(name, NAMES[file->kind].stem) && is_of_kind(name, file))
            return true;
    return false;
}

static void clear_file(void *file)
{
    g_free(((OutputFile *)file)->path);
}

static int compare_steps(const void *one, const void *other)
{
    const OutputFile *a = one, *b = other;
    return (a->step > b->step) - (a->step < b->step);
}

GArray *output_files_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(OutputFile));
    g_array_set_clear_func(files, clear_file);
    return files;
}

void output_files_add(GArray *files, const char *folder, FileKind kind, const char *name)
{
    const OutputFile file = {output_named_path(folder, kind, name), kind, .step = -1};
    g_array_append_val(files, file);
}

Error *output_files_visit(const char *folder, OutputVisitor *visit, void *context)
{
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
        g_autofree char *path = g_build_filename(folder, name, NULL);
        OutputFile file = {.path = path};
        if (output_recognise(&file))
            TRY(visit(&file, context));
    }
    return NULL;
}

static Error *keep(const OutputFile *file, void *files)
{
    OutputFile copy = *file;
    copy.path = g_strdup(file->path);
    g_array_append_val(files, copy);
    return NULL;
}

static Error *keep_checkpoint(const OutputFile *file, void *files)
{
    return file->kind == FILE_CHECKPOINT && !file->partial ? keep(file, files) : NULL;
}

static Error *collect(const char *folder, OutputVisitor *choose, GArray **files)
{
    *files = output_files_new();
    TRY(output_files_visit(folder, choose, *files));
    g_array_sort(*files, compare_steps);
    return NULL;
}

Error *output_files_read(const char *folder, GArray **files)
{
    return collect(folder, keep, files);
}

Error *output_files_read_checkpoints(const char *folder, GArray **files)
{
    return collect(folder, keep_checkpoint, files);
}
