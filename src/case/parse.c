#include "parse.h"
#include "scanner.h"

#include <libconfig.h>
#include <string.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(config_t, config_destroy)

/* Restates libconfig's error, which has only a line of the rewritten text, for what was typed. */
static Error *syntax_error(const config_t *config, const GArray *tokens)
{
    const unsigned line = (unsigned)config_error_line(config);
    const Token *token = &g_array_index(tokens, Token, MIN(line, tokens->len - 1));
    Error *error = NULL;
    if (strstr(config_error_text(config), "duplicate"))
        error = error_in_setting(token->key, "is given twice; remove one, or merge them");
    else if (line >= tokens->len)
        error = error_in_setting(token->key, "ends too soon; a setting reads name = value;");
    else /* the setting at fault is that of the token before */
        error = error_in_setting(token[-1].key,
                                 "unexpected %.60s; a setting reads name = value; with groups in "
                                 "{ }, lists in [ ] with commas, and formulas in double quotes",
                                 token->text);
    error->where = token_where(token);
    return error;
}

/* Copies a libconfig setting. A list's element that is no group is placed at the list's `line`. */
static Node *convert(const config_setting_t *setting, const GArray *tokens, unsigned line,
                     Provenance provenance)
{
    static const NodeKind kinds[] = {[CONFIG_TYPE_GROUP] = NODE_GROUP,
                                     [CONFIG_TYPE_LIST] = NODE_LIST,
                                     [CONFIG_TYPE_FLOAT] = NODE_NUMBER,
                                     [CONFIG_TYPE_STRING] = NODE_STRING,
                                     [CONFIG_TYPE_BOOL] = NODE_BOOLEAN};
    if (config_setting_name(setting) || config_setting_is_group(setting))
        line = config_setting_source_line(setting);
    const Token *token = &g_array_index(tokens, Token, MIN(line, tokens->len - 1));
    g_autofree char *where = token_where(token);
    Node *node = node_new(kinds[config_setting_type(setting)], provenance, where);
    node->name = g_strdup(config_setting_name(setting));
    node->number = node->kind == NODE_BOOLEAN ? config_setting_get_bool(setting)
                                              : config_setting_get_float(setting);
    node->string = g_strdup(config_setting_get_string(setting));
    node->source = token->line ? g_strdup(token->source) : NULL;
    for (int i = 0; i < config_setting_length(setting); i++)
        g_ptr_array_add(node->children, convert(config_setting_get_elem(setting, (unsigned)i),
                                                tokens, line, provenance));
    return node;
}

static Error *parse(const Rewriter *rewriter, Provenance provenance, Node **root)
{
    TRY(rewriter_finish(rewriter));
    g_auto(config_t) config;
    config_init(&config);
    if (!config_read_string(&config, rewriter->text->str))
        return syntax_error(&config, rewriter->tokens);
    *root = convert(config_root_setting(&config), rewriter->tokens, 0, provenance);
    return NULL;
}

Error *parse_file(const char *path, GPtrArray *files, Node **root)
{
    g_auto(Rewriter) rewriter = rewriter_start(path, "");
    TRY(scan_file(path, files, &rewriter));
    return parse(&rewriter, FROM_FILE, root);
}

Error *parse_text(const char *text, Node **root)
{
    g_auto(Rewriter) rewriter = rewriter_start("the recorded case", "");
    TRY(scan_text(text, &rewriter));
    return parse(&rewriter, FROM_FILE, root);
}

Error *parse_value(Provenance provenance, const char *key, const char *value, Node **node)
{
    g_auto(Rewriter) rewriter = rewriter_start(COMMAND_LINE_LABEL, key);
    g_autoptr(Node) root = NULL;
    TRY(scan_text(value, &rewriter));
    TRY(parse(&rewriter, provenance, &root));
    if (root->children->len != 1)
        return error_in_setting(key, "takes one value; use --set again for the next setting");
    *node = g_ptr_array_steal_index(root->children, 0);
    return NULL;
}
