#include "history_files.h"

#include "lbm3d/setup/faces.h"
#include "lbm3d/setup/scalars.h"

bool history_has_heat(const FlowOptions *options, int surface)
{
    const ScalarConditions *conditions = surface_conditions(options, surface);
    return options->heat.given && (surface >= FACES || surface_is_open(options, surface) ||
                                   conditions->temperature || conditions->heat_flux);
}

GArray *history_files_list(const CaseOptions *options, const char *folder)
{
    GArray *files = output_files_new();
    for (int body = 0; body < options->flow.geometry.count; body++)
        output_files_add(files, folder, FILE_FORCES, options->flow.geometry.bodies[body].name);
    for (int face = 0; face < FACES; face++)
        if (face_is_open(&options->flow.faces[face]))
            output_files_add(files, folder, FILE_FLOW, face_name(face));
    for (int i = 0; i < options->flow.openings.count; i++)
        output_files_add(files, folder, FILE_FLOW, options->flow.openings.openings[i].name);
    for (int i = 0; i < options->flow.sections.count; i++)
        output_files_add(files, folder, FILE_FLOW, options->flow.sections.sections[i].name);
    for (int probe = 0; probe < options->probes.count; probe++)
        output_files_add(files, folder, FILE_PROBE, options->probes.probes[probe].name);
    for (int surface = 0; surface < surfaces_count(&options->flow); surface++)
        if (history_has_heat(&options->flow, surface))
            output_files_add(files, folder, FILE_HEAT, surface_name(&options->flow, surface));
    for (int scalar = 0; scalar < scalars_count(&options->flow); scalar++)
        output_files_add(files, folder, FILE_SCALAR, scalar_name(&options->flow, scalar));
    output_files_add(files, folder, FILE_MONITOR, "");
    return files;
}

GHashTable *history_files_set(const CaseOptions *options, const char *folder)
{
    g_autoptr(GArray) files = history_files_list(options, folder);
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < files->len; i++)
        g_hash_table_add(paths, g_strdup(output_file_at(files, i)->path));
    return paths;
}
