#include "lbm3d/io/manifest.h"
#include "lbm3d/io/checksum.h"
#include "lbm3d/io/files.h"
#include "lbm3d/io/json.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A file is recorded before it is renamed, so a kill in between leaves it with its earlier
 * content. The last two fingerprints therefore both count. */
typedef struct {
    bool any_content;
    uint64_t newest, earlier;
} Fingerprints;

static char *manifest_path(const Manifest *manifest)
{
    return g_build_filename(manifest->folder, MANIFEST_NAME, NULL);
}

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* `fingerprint` is NULL for a file that may have any content. */
static void remember(Manifest *manifest, const char *name, const uint64_t *fingerprint)
{
    const Fingerprints *old = g_hash_table_lookup(manifest->files, name);
    Fingerprints *known = g_new(Fingerprints, 1);
    *known = (Fingerprints){!fingerprint, fingerprint ? *fingerprint : 0, 0};
    known->earlier = old ? old->newest : known->newest;
    g_hash_table_insert(manifest->files, g_strdup(name), known);
}

static char *print_line(const cJSON *json)
{
    g_autofree char *printed = cJSON_PrintUnformatted(json);
    return g_strconcat(printed, "\n", NULL);
}

static char *file_line(const char *name, const uint64_t *fingerprint)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "file", name);
    if (fingerprint)
        json_add_code(json, "fingerprint", *fingerprint);
    return print_line(json);
}

static char *run_line(const RunIdentity *run)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_add_code(json, "lineage", run->lineage);
    if (run->knows_geometry)
        json_add_code(json, "geometry", run->geometry_checksum);
    if (run->case_text)
        cJSON_AddStringToObject(json, "case", run->case_text);
    return print_line(json);
}

static void read_line(Manifest *manifest, const char *line)
{
    g_autoptr(cJSON) json = cJSON_ParseWithOpts(line, NULL, true);
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(json, "file"));
    RunIdentity run = {.case_text = cJSON_GetStringValue(cJSON_GetObjectItem(json, "case"))};
    uint64_t fingerprint = 0;
    run.knows_geometry = json_get_code(json, "geometry", &run.geometry_checksum);
    if (name)
        remember(manifest, name,
                 json_get_code(json, "fingerprint", &fingerprint) ? &fingerprint : NULL);
    else if (json_get_code(json, "lineage", &run.lineage))
        manifest_set_run(manifest, &run);
    else
        manifest->edited = true;
}

Error *manifest_read(const char *folder, Log *log, Manifest *manifest)
{
    *manifest = (Manifest){g_strdup(folder), log,
                           .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *path = manifest_path(manifest);
    g_autoptr(FILE) file = fopen(path, "rbe");
    if (!file && (errno == ENOENT || errno == ENOTDIR))
        return NULL;
    g_autofree char *line = NULL;
    for (size_t room = 0; file && getline(&line, &room, file) > 0;)
        read_line(manifest, line);
    return file && feof(file) ? NULL : error_from_errno(errno, "cannot read %s", path);
}

void manifest_clear(Manifest *manifest)
{
    g_free(manifest->folder);
    g_free(manifest->run.case_text);
    g_clear_pointer(&manifest->files, g_hash_table_unref);
    *manifest = (Manifest){0};
}

Ownership manifest_ownership(const Manifest *manifest, const char *path)
{
    const Fingerprints *known = g_hash_table_lookup(manifest->files, name_of(path));
    uint64_t fingerprint = 0;
    if (!file_exists(path))
        return OWNERSHIP_ABSENT;
    if (!known)
        return OWNERSHIP_FOREIGN;
    if (known->any_content)
        return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? OWNERSHIP_OWN : OWNERSHIP_EDITED;
    return checksum_file(path, &fingerprint) &&
                   (fingerprint == known->newest || fingerprint == known->earlier)
               ? OWNERSHIP_OWN
               : OWNERSHIP_EDITED;
}

bool manifest_lists(const Manifest *manifest, const char *path)
{
    return g_hash_table_contains(manifest->files, name_of(path));
}

GList *manifest_names(const Manifest *manifest)
{
    return g_list_sort(g_hash_table_get_keys(manifest->files), (GCompareFunc)strcmp);
}

void manifest_set_run(Manifest *manifest, const RunIdentity *run)
{
    g_free(manifest->run.case_text);
    manifest->has_run = true;
    manifest->run = *run;
    manifest->run.case_text = g_strdup(run->case_text);
}

void manifest_adopt(Manifest *manifest, const char *path, RecordKind kind)
{
    uint64_t fingerprint = 0;
    if (kind == RECORD_NAME)
        remember(manifest, name_of(path), NULL);
    else if (checksum_file(path, &fingerprint))
        remember(manifest, name_of(path), &fingerprint);
}

void manifest_adopt_edited(Manifest *manifest, const char *path)
{
    remember(manifest, name_of(path), &(uint64_t){0});
}

static Error *rename_partial(const char *path)
{
    g_autofree char *partial = file_partial_path(path);
    return rename(partial, path) ? error_from_errno(errno, "cannot write %s", path) : NULL;
}

static void put_line(char *line, FILE *file)
{
    fputs(line, file);
    g_free(line);
}

static void put_file(Manifest *manifest, const char *name, FILE *file)
{
    const Fingerprints *known = g_hash_table_lookup(manifest->files, name);
    g_autofree char *path = g_build_filename(manifest->folder, name, NULL);
    if (!file_exists(path)) {
        g_hash_table_remove(manifest->files, name);
        return;
    }
    if (!known->any_content && known->earlier != known->newest)
        put_line(file_line(name, &known->earlier), file);
    put_line(file_line(name, known->any_content ? NULL : &known->newest), file);
}

Error *manifest_write(Manifest *manifest)
{
    g_autofree char *path = manifest_path(manifest), *partial = file_partial_path(path);
    g_autoptr(GList) names = manifest_names(manifest);
    FILE *file = NULL;
    TRY(file_open_partial(path, &file));
    if (manifest->has_run)
        put_line(run_line(&manifest->run), file);
    for (const GList *name = names; name; name = name->next)
        put_file(manifest, name->data, file);
    TRY(file_close_partial(path, file));
    TRY(file_sync(partial));
    if (manifest->edited && file_exists(path))
        TRY(manifest_set_aside(manifest, path));
    manifest->edited = false;
    return rename_partial(path);
}

/* A manifest that was removed during the run begins again from what is in memory. */
static Error *record(Manifest *manifest, const char *path, RecordKind kind)
{
    g_autofree char *own_path = manifest_path(manifest), *partial = file_partial_path(path);
    uint64_t checksum = 0;
    const uint64_t *fingerprint = kind == RECORD_NAME ? NULL : &checksum;
    if (fingerprint && !checksum_file(partial, &checksum))
        return error_from_errno(errno, "cannot read %s", partial);
    g_autofree char *line = file_line(name_of(path), fingerprint);
    bool is_gone = false;
    do {
        if (manifest->edited || is_gone)
            TRY(manifest_write(manifest));
        TRY(file_append(own_path, line, &is_gone));
    } while (is_gone);
    if (kind != RECORD_UNTRACKED)
        remember(manifest, name_of(path), fingerprint);
    return NULL;
}

static Error *publish(Manifest *manifest, const char *path, RecordKind kind)
{
    if (manifest_ownership(manifest, path) > OWNERSHIP_OWN)
        TRY(manifest_set_aside(manifest, path));
    TRY(record(manifest, path, kind));
    return rename_partial(path);
}

Error *manifest_publish(Manifest *manifest, const char *path, RecordKind kind)
{
    g_autofree char *partial = file_partial_path(path);
    Error *error = publish(manifest, path, kind);
    if (error)
        unlink(partial);
    return error;
}

Error *manifest_remove(Manifest *manifest, const char *path)
{
    const Ownership ownership = manifest_ownership(manifest, path);
    g_hash_table_remove(manifest->files, name_of(path));
    if (ownership > OWNERSHIP_OWN)
        return manifest_set_aside(manifest, path);
    return ownership == OWNERSHIP_OWN && unlink(path) && errno != ENOENT
               ? error_from_errno(errno, "cannot remove %s", path)
               : NULL;
}

Error *manifest_set_aside(Manifest *manifest, const char *path)
{
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("kept_%d_%s", number, name_of(path));
        g_autofree char *kept = g_build_filename(manifest->folder, name, NULL);
        if (file_exists(kept))
            continue;
        if (rename(path, kept))
            return errno == ENOENT ? NULL : error_from_errno(errno, "cannot rename %s", path);
        log_warning(manifest->log, "%s is not as lbm3d wrote it, so it is kept whole as %s", path,
                    kept);
        return NULL;
    }
}
