/* Writes a case as the text of a file, such as the case.cfg of an output folder. */
#include "write.h"
#include "node.h"
#include "scanner.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER_LABEL "# Relative paths were written for the folder "

typedef struct {
    GString *text;
    const char *folder; /* without symbolic links; NULL to leave every path absolute */
    bool has_relative_path;
} Writer;

/* Returns `path` relative to `folder`. Both are absolute, without symbolic links or dots. */
static char *relative_path(const char *folder, const char *path)
{
    g_auto(GStrv) from = g_strsplit(folder, "/", -1), to = g_strsplit(path, "/", -1);
    int shared = 0;
    while (from[shared] && g_strcmp0(from[shared], to[shared]) == 0 && to[shared + 1])
        shared++;
    GString *relative = g_string_new(NULL);
    for (int i = shared; from[i]; i++)
        g_string_append(relative, *from[i] ? "../" : "");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    return g_string_free(g_string_append(relative, rest), FALSE);
}

/* A path that was typed as a relative one stays relative, so that a project can move as a whole. */
static void write_path(const Node *node, Writer *writer)
{
    g_autofree char *parent = g_path_get_dirname(node->string);
    g_autofree char *name = g_path_get_basename(node->string), *real = realpath(parent, NULL);
    if (!writer->folder || !node->typed_relative || !real) {
        node_write(node, writer->text);
        return;
    }
    g_autofree char *path = g_canonicalize_filename(name, real);
    g_autofree char *relative = relative_path(writer->folder, path);
    node_write(&(Node){.kind = NODE_STRING, .string = relative}, writer->text);
    writer->has_relative_path = true;
}

static void write_group(const Node *group, const Setting *table, int indent, Writer *writer);

static bool is_recorded(const Node *node)
{
    bool has_content = node->kind != NODE_GROUP;
    for (unsigned i = 0; i < node->children->len; i++)
        has_content |= is_recorded(node_at(node, i));
    return has_content && !node->unrecorded;
}

static void write_value(const Node *node, const Setting *setting, int indent, Writer *writer)
{
    GString *text = writer->text;
    if (setting->type == SETTING_FORMULAS) {
        g_string_append(text, "{ ");
        for (unsigned i = 0; i < node->children->len; i++) {
            g_string_append_printf(text, "%s = ", node_at(node, i)->name);
            node_write(node_at(node, i), text);
            g_string_append(text, "; ");
        }
        g_string_append_c(text, '}');
    } else if (node->kind == NODE_GROUP) {
        g_string_append(text, "{\n");
        write_group(node, setting, indent + 2, writer);
        g_string_append_printf(text, "%*s}", indent, "");
    } else if (setting->type == SETTING_LIST) {
        g_string_append_c(text, '(');
        for (unsigned i = 0; i < node->children->len; i++) {
            g_string_append(text, i ? ", " : "");
            write_value(node_at(node, i), setting, indent, writer);
        }
        g_string_append_c(text, ')');
    } else if (setting->type == SETTING_PATH) {
        write_path(node, writer);
    } else {
        node_write(node, text);
    }
}

static void write_group(const Node *group, const Setting *table, int indent, Writer *writer)
{
    for (const Setting *setting = table->members; setting->name; setting++) {
        const Node *node = node_member(group, setting->name);
        if (!node || setting->unrecorded || !is_recorded(node))
            continue;
        g_string_append_printf(writer->text, "%*s%s = ", indent, "", setting->name);
        write_value(node, setting, indent, writer);
        const bool is_default = node->provenance == FROM_DEFAULT && node->kind != NODE_GROUP &&
                                setting->type != SETTING_LIST;
        g_string_append(writer->text, is_default ? ";" DEFAULT_MARK "\n" : ";\n");
    }
}

char *case_text(const Case *the_case, const char *folder)
{
    g_autofree char *real = folder ? realpath(folder, NULL) : NULL;
    Writer writer = {.text = g_string_new(NULL), .folder = real};
    write_group(the_case->tree, settings_root(), 0, &writer);
    if (writer.has_relative_path) {
        g_autofree char *escaped = g_strescape(real, NULL);
        g_autofree char *line = g_strconcat(FOLDER_LABEL, escaped, "\n", NULL);
        g_string_prepend(writer.text, line);
    }
    return g_string_free(writer.text, FALSE);
}

char *recorded_case_folder(const char *path)
{
    FILE *file = fopen(path, "rbe");
    g_autofree char *line = NULL;
    char *folder = NULL;
    for (size_t room = 0; file && !folder && getline(&line, &room, file) > 0 && *line == '#';)
        if (g_str_has_prefix(line, FOLDER_LABEL))
            folder = g_strcompress(g_strchomp(line) + strlen(FOLDER_LABEL));
    if (file)
        fclose(file);
    return folder;
}

Error *case_check_recordable(const char *text)
{
    const size_t bytes = strlen(text); /* half the limit is left for longer paths and the heading */
    if (bytes <= CASE_MAX_RECORDED_BYTES / 2)
        return NULL;
    return error_new(STATUS_INPUT,
                     "the case is too large: with its defaults filled in it has %zu bytes, and may "
                     "have %d; use fewer bodies and probes, or shorter paths",
                     bytes, CASE_MAX_RECORDED_BYTES / 2);
}
