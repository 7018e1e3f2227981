#include "body_defaults.h"
#include "parse.h"
#include "values.h"

static bool is_folder(const Node *file)
{
    g_autofree char *path = value_resolve_path(file);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* Returns the type that a body's file implies, in quotes, or NULL if it implies none. */
static const char *type_of_file(const Node *body, const Node *file)
{
    if (g_regex_match_simple("\\.(stl[ab]?|obj)(\\.gz)?$", file->string,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return "\"stl\"";
    const bool is_image = g_regex_match_simple("\\.(tiff?|raw|mh[ad]|nrrd|nhdr|npy)(\\.gz)?$",
                                               file->string, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return is_image || node_member(body, "cells") || is_folder(file) ? "\"voxels\"" : NULL;
}

/* A `geometry` or a `file` of the wrong kind is passed over here, for read.c to refuse. */
Error *body_defaults_prepare(Node *tree)
{
    const Node *list = node_member(tree, "geometry");
    for (unsigned i = 0; list && list->kind == NODE_LIST && i < list->children->len; i++) {
        Node *body = node_at(list, i), *type = NULL;
        const Node *file = node_member(body, "file");
        if (!file || file->kind != NODE_STRING || node_member(body, "type"))
            continue;
        g_autofree char *key = g_strdup_printf("geometry.[%u].type", i);
        const char *text = type_of_file(body, file);
        if (!text)
            return error_in_setting(
                key,
                "missing, and %s is neither a folder nor named .stl, .obj, "
                ".tif, .raw, .mhd, .nrrd or .npy; give \"stl\" for a mesh or \"voxels\" for an "
                "image",
                file->string);
        TRY(parse_value(FROM_DEFAULT, key, text, &type));
        node_put(body, "type", type);
    }
    return NULL;
}

void body_defaults_complete(const Node *tree, GeometryOptions *options)
{
    for (int i = 0; i < options->count; i++) {
        const Node *fluid = node_member(node_at(node_member(tree, "geometry"), i), "fluid");
        options->bodies[i].image.fluid_is_default = fluid && fluid->provenance == FROM_DEFAULT;
    }
}
