#include "rewrite.h"
#include "node.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static Error *write_name(Rewriter *rewriter, const char *word)
{
    Bracket *group = &rewriter->open[rewriter->depth];
    const char *rest = word + strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
    if (g_ascii_isdigit(*word))
        return error_new(STATUS_INPUT,
                         "the number %.60s stands where a name should; a number has no commas or "
                         "spaces in it, as in 1000.5, and a vector has brackets, as in [1, 2, 3]",
                         word);
    if (!g_ascii_isalpha(*word) || (*rest && *rest != '.'))
        return error_new(
            STATUS_INPUT,
            "unexpected %.60s; a setting reads name = value; and a comment starts with #", word);
    if (*rest == '.')
        return error_new(STATUS_INPUT,
                         "a name has no dots in a file; write %.*s = { %.60s = ...; };",
                         (int)(rest - word), word, rest + 1);
    if (++group->members > CASE_MAX_MEMBERS)
        return error_new(STATUS_INPUT, "a group may hold at most %d settings", CASE_MAX_MEMBERS);
    g_autofree char *key = key_join(group->opening.key, word);
    if (strlen(key) > 200)
        return error_new(STATUS_INPUT, "unknown setting %.60s...; no name is that long", word);
    rewriter->token.key = g_string_chunk_insert_const(rewriter->strings, key);
    g_string_append(rewriter->text, word);
    return NULL;
}

/* Every number becomes floating point, since libconfig wraps an integer beyond 32 bits. */
static Error *write_number(const char *word, const char *digits, GString *text)
{
    if (digits[0] == '0' && g_ascii_isdigit(digits[1]))
        return error_new(STATUS_INPUT, "%.60s could be read as octal; drop the leading zero", word);
    char *end = NULL;
    const double number = g_ascii_strtod(word, &end);
    if (errno == ERANGE || !isfinite(number))
        return error_new(
            STATUS_INPUT,
            "%.60s is out of range; give a finite number, from 1e-307 to 1e308 in size", word);
    if (!g_strv_contains((const char *[]){"", "L", "LL", NULL}, end))
        return error_new(STATUS_INPUT,
                         "%.60s is not a number; write one like 0.25 or 1e-3, with no unit or "
                         "arithmetic, and put a formula in double quotes",
                         word);
    g_string_append_printf(text, "%.17e", number);
    return NULL;
}

/* Outside a file, a word that is no number or boolean is a string, since shells remove quotes. */
static Error *write_value(Rewriter *rewriter, const char *word)
{
    const char *digits = word + (*word == '-' || *word == '+');
    if (g_ascii_isdigit(*digits) || *digits == '.' || g_ascii_strcasecmp(digits, "nan") == 0 ||
        g_ascii_strcasecmp(digits, "inf") == 0)
        return write_number(word, digits, rewriter->text);
    if (g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0)
        g_string_append(rewriter->text, word);
    else if (!rewriter->token.line && !strchr(word, '\\'))
        g_string_append_printf(rewriter->text, "\"%s\"", word);
    else
        return error_new(STATUS_INPUT,
                         "%.60s is not a value; write a number, true, false, or a string in "
                         "double quotes, as in \"%.60s\"",
                         word, word);
    return NULL;
}

/* Square brackets become round ones, since only a libconfig list may mix types. */
static Error *write_sign(Rewriter *rewriter, char sign, bool in_list)
{
    const Bracket *inner = &rewriter->open[rewriter->depth];
    if (strchr("{[(", sign)) {
        if (rewriter->depth == CASE_MAX_NESTING)
            return error_new(STATUS_INPUT, "brackets nest more than %d deep", CASE_MAX_NESTING);
        rewriter->open[++rewriter->depth] =
            (Bracket){rewriter->token, .closing = strchr("{}[]()", sign)[1]};
    } else if (strchr("}])", sign)) {
        if (rewriter->depth == 0)
            return error_new(STATUS_INPUT, "this %c closes nothing; remove it", sign);
        if (sign != inner->closing)
            return error_new(STATUS_INPUT, "found %c while a %s is open; close that with %c", sign,
                             inner->opening.text, inner->closing);
        if (in_list && rewriter->previous == ',') /* libconfig 1.5 refuses a trailing comma */
            g_string_overwrite(rewriter->text, rewriter->text->len - strlen(",\n"), " ");
        rewriter->token.key = inner->opening.key;
        rewriter->depth--;
    } else if (sign == ',' && in_list && strchr("(,", rewriter->previous)) {
        /* libconfig 1.7 would pass over the gap. */
        return error_new(STATUS_INPUT,
                         "a value is missing before this comma; add it, or remove the comma");
    }
    g_string_append_c(rewriter->text, (char)(sign == '[' ? '(' : sign == ']' ? ')' : sign));
    return NULL;
}

Error *rewriter_add(Rewriter *rewriter, const char *typed)
{
    GString *text = rewriter->text;
    const size_t start = text->len;
    const bool in_list = rewriter->open[rewriter->depth].closing != '}';
    rewriter->token.text = g_string_chunk_insert_const(rewriter->strings, typed);
    if (*typed == '"')
        g_string_append(text, typed);
    else if (strchr(CASE_SIGNS, *typed))
        TRY(write_sign(rewriter, *typed, in_list));
    else if (strchr(typed, '\'') || strstr(typed, "“") || strstr(typed, "”") || strstr(typed, "‘"))
        return error_new(STATUS_INPUT, "a string takes straight double quotes, as in \"wall\"");
    else if (!g_str_is_ascii(typed))
        return error_new(STATUS_INPUT,
                         "%.60s has a character that is not plain ASCII; type it again", typed);
    else if (in_list || rewriter->previous == '=' || rewriter->previous == ':')
        TRY(write_value(rewriter, typed));
    else
        TRY(write_name(rewriter, typed));

    if (in_list && rewriter->previous == '"' && text->str[start] == '"') /* libconfig joins them */
        return error_new(STATUS_INPUT, "put a comma before %.60s", typed);
    rewriter->previous = text->str[start];
    g_string_append_c(text, '\n');
    g_array_append_val(rewriter->tokens, rewriter->token);
    return NULL;
}

Rewriter rewriter_start(const char *source, const char *key)
{
    const Token root = {.key = key, .source = source};
    return (Rewriter){.text = g_string_new(*key ? "value = " : ""),
                      .tokens = g_array_append_val(g_array_new(FALSE, FALSE, sizeof root), root),
                      .strings = g_string_chunk_new(4096),
                      .token = root,
                      .previous = *key ? '=' : '{',
                      .open = {{root, .closing = '}'}}};
}

Error *rewriter_finish(const Rewriter *rewriter)
{
    const Bracket *inner = &rewriter->open[rewriter->depth];
    if (rewriter->depth == 0)
        return NULL;
    return token_locate(&inner->opening, error_new(STATUS_INPUT, "this %s is never closed; add %c",
                                                   inner->opening.text, inner->closing));
}

void rewriter_clear(Rewriter *rewriter)
{
    g_string_free(rewriter->text, TRUE);
    g_array_unref(rewriter->tokens);
    g_string_chunk_free(rewriter->strings);
}

char *token_where(const Token *token)
{
    return token->line ? g_strdup_printf("%s:%d", token->source, token->line)
                       : g_strdup(token->source);
}

Error *token_locate(const Token *token, Error *error)
{
    g_autofree char *where = error ? token_where(token) : NULL;
    return error_locate(error, where, token->key);
}
