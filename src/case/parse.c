#include "parse.h"
#include "rewrite.h"

#include <libconfig.h>
#include <string.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(config_t, config_destroy)

static const Token *token_on_line(const Rewritten *text, unsigned line)
{
    return &g_array_index(text->tokens, Token, MIN(line, text->tokens->len) - 1);
}

static Error *syntax_error(const config_t *config, const Rewritten *text)
{
    const unsigned line = (unsigned)config_error_line(config);
    const Token *token = token_on_line(text, line);
    Error *error = NULL;
    if (strstr(config_error_text(config), "duplicate"))
        error = error_in_setting(token->key, "is given twice; remove one, or merge them");
    else if (line > text->tokens->len)
        error = error_in_setting(token->key, "ends too soon; a setting reads name = value;");
    else /* the setting at fault is that of the token before */
        error =
            error_in_setting(token_on_line(text, MAX(line - 1, 1))->key,
                             "unexpected %.60s; a setting reads name = value; with groups in { }, "
                             "lists in [ ] with commas, and formulas in double quotes",
                             token->text);
    error->where = token_where(token);
    return error;
}

static NodeKind kind_of(const config_setting_t *setting)
{
    switch (config_setting_type(setting)) {
    case CONFIG_TYPE_GROUP:
        return NODE_GROUP;
    case CONFIG_TYPE_LIST:
        return NODE_LIST;
    case CONFIG_TYPE_STRING:
        return NODE_STRING;
    case CONFIG_TYPE_BOOL:
        return NODE_BOOLEAN;
    default:
        return NODE_NUMBER;
    }
}

/* A value without a name takes the place of its parent, `token`, unless it is a group. */
static Node *convert(const config_setting_t *setting, const Rewritten *text, const Token *token,
                     Provenance provenance)
{
    if (config_setting_name(setting) ||
        (config_setting_is_group(setting) && !config_setting_is_root(setting)))
        token = token_on_line(text, config_setting_source_line(setting));
    g_autofree char *where = token_where(token);
    Node *node = node_new(kind_of(setting), provenance, where);
    node->name = g_strdup(config_setting_name(setting));
    node->number = node->kind == NODE_BOOLEAN ? config_setting_get_bool(setting)
                                              : config_setting_get_float(setting);
    node->string = g_strdup(config_setting_get_string(setting));
    node->source = token->line ? g_strdup(token->source) : NULL;
    for (int i = 0; i < config_setting_length(setting); i++)
        g_ptr_array_add(node->children, convert(config_setting_get_elem(setting, (unsigned)i), text,
                                                token, provenance));
    return node;
}

static Error *parse(const Rewritten *text, const char *source, Provenance provenance, Node **root)
{
    g_auto(config_t) config;
    config_init(&config);
    if (!config_read_string(&config, text->text->str))
        return syntax_error(&config, text);
    *root = convert(config_root_setting(&config), text, &(Token){.source = source}, provenance);
    return NULL;
}

Error *parse_file(const char *path, GPtrArray *files, Node **root)
{
    g_auto(Rewritten) text = {0};
    TRY(rewrite_file(path, files, &text));
    return parse(&text, path, FROM_FILE, root);
}

Error *parse_text(const char *typed, Node **root)
{
    g_auto(Rewritten) text = {0};
    TRY(rewrite_string("the recorded case", typed, &text));
    return parse(&text, "the recorded case", FROM_FILE, root);
}

Error *parse_value(Provenance provenance, const char *key, const char *value, Node **node)
{
    g_auto(Rewritten) text = {0};
    g_autoptr(Node) root = NULL;
    TRY(rewrite_value(COMMAND_LINE_LABEL, key, value, &text));
    TRY(parse(&text, COMMAND_LINE_LABEL, provenance, &root));
    if (root->children->len != 1)
        return error_in_setting(key, "takes one value; use --set again for the next setting");
    *node = g_ptr_array_steal_index(root->children, 0);
    return NULL;
}
