#include "rewrite.h"
#include "node.h"
#include "scanner.h"
#include "words.h"

#include "lbm3d/case/case.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Token opening;
    char closing; /* the sign that will end it */
    int members;
} Bracket;

typedef struct {
    Rewritten *result;
    GPtrArray *files; /* NULL for a lone value */
    size_t bytes_read, max_bytes;
    int include_depth;
    Bracket levels[CASE_MAX_NESTING + 1];
    int depth;
    Token token;           /* the one in hand */
    char previous;         /* the first character of the one before */
    size_t previous_start; /* where that begins in the result */
} Rewriter;

char *token_where(const Token *token)
{
    return token->line ? g_strdup_printf("%s:%d", token->source, token->line)
                       : g_strdup(token->source);
}

static Error *at_token(const Token *token, Error *error)
{
    g_autofree char *where = error ? token_where(token) : NULL;
    return error_locate(error, where, token->key);
}

static const char *keep(Rewriter *rewriter, const char *text)
{
    return g_string_chunk_insert_const(rewriter->result->strings, text);
}

static bool in_list(const Rewriter *rewriter)
{
    return rewriter->levels[rewriter->depth].closing != '}';
}

static bool expects_value(const Rewriter *rewriter)
{
    return in_list(rewriter) || rewriter->previous == '=' || rewriter->previous == ':';
}

static Error *rewrite_word(Rewriter *rewriter, const char *word)
{
    if (expects_value(rewriter))
        return word_rewrite_value(word, !rewriter->files, rewriter->result->text);
    Bracket *level = &rewriter->levels[rewriter->depth];
    TRY(word_check_name(word));
    if (++level->members > CASE_MAX_MEMBERS)
        return error_new(STATUS_INPUT, "a group may hold at most %d settings", CASE_MAX_MEMBERS);
    g_autofree char *key = key_join(level->opening.key, word);
    if (strlen(key) > 200)
        return error_new(STATUS_INPUT, "unknown setting %.60s...; no name is that long", word);
    rewriter->token.key = keep(rewriter, key);
    g_string_append(rewriter->result->text, word);
    return NULL;
}

static char closing_sign(char opening)
{
    return (char)(opening == '{' ? '}' : opening == '[' ? ']' : ')');
}

static Error *close_level(Rewriter *rewriter, char sign)
{
    const Bracket *level = &rewriter->levels[rewriter->depth];
    const Token *opening = &level->opening;
    if (rewriter->depth == 0)
        return error_new(STATUS_INPUT, "this %c closes nothing; remove it", sign);
    if (sign != level->closing)
        return error_new(STATUS_INPUT, "found %c while a %s is open; close that with %c", sign,
                         opening->text, level->closing);
    if (in_list(rewriter) && rewriter->previous == ',')
        rewriter->result->text->str[rewriter->previous_start] = ' ';
    rewriter->token.key = opening->key;
    rewriter->depth--;
    return NULL;
}

/* Arrays become lists, whose elements may differ in type. */
static Error *rewrite_sign(Rewriter *rewriter, char sign)
{
    if (strchr("{[(", sign)) {
        if (rewriter->depth == CASE_MAX_NESTING)
            return error_new(STATUS_INPUT, "brackets nest more than %d deep", CASE_MAX_NESTING);
        rewriter->levels[++rewriter->depth] =
            (Bracket){.opening = rewriter->token, .closing = closing_sign(sign)};
    } else if (strchr("}])", sign)) {
        TRY(close_level(rewriter, sign));
    } else if (sign == ',' && in_list(rewriter) && strchr("(,", rewriter->previous)) {
        /* libconfig 1.7 would pass over the gap. */
        return error_new(STATUS_INPUT,
                         "a value is missing before this comma; add it, or remove the comma");
    }
    g_string_append_c(rewriter->result->text, (char)(sign == '[' ? '(' : sign == ']' ? ')' : sign));
    return NULL;
}

static Error *rewrite_token(Rewriter *rewriter, TokenKind kind, const char *typed)
{
    GString *text = rewriter->result->text;
    const size_t start = text->len;
    rewriter->token.text = keep(rewriter, typed);
    if (kind == TOKEN_WORD)
        TRY(rewrite_word(rewriter, typed));
    else if (kind == TOKEN_SIGN)
        TRY(rewrite_sign(rewriter, *typed));
    else
        g_string_append(text, typed);
    /* libconfig would join the two. */
    if (text->str[start] == '"' && rewriter->previous == '"' && in_list(rewriter))
        return error_new(STATUS_INPUT, "put a comma before %.60s", typed);

    rewriter->previous = text->str[start];
    rewriter->previous_start = start;
    g_string_append_c(text, '\n');
    g_array_append_val(rewriter->result->tokens, rewriter->token);
    return NULL;
}

static Error *rewrite_path(Rewriter *rewriter, const char *path);

static Error *include(Rewriter *rewriter, Scanner *scanner)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    TokenKind kind = TOKEN_END;
    TRY(scanner_next(scanner, &kind, quoted));
    if (kind != TOKEN_STRING)
        return error_new(STATUS_INPUT, "@include takes a path in double quotes");
    if (rewriter->include_depth > CASE_MAX_NESTING)
        return error_new(STATUS_INPUT,
                         "@include nests more than %d deep; does a file include itself?",
                         CASE_MAX_NESTING);
    g_autofree char *name = g_strcompress(g_string_truncate(quoted, quoted->len - 1)->str + 1);
    g_autofree char *folder = g_path_get_dirname(rewriter->token.source);
    const bool as_given = g_path_is_absolute(name) || g_str_equal(folder, ".");
    g_autofree char *path = as_given ? g_strdup(name) : g_build_filename(folder, name, NULL);
    return rewrite_path(rewriter, path);
}

static Error *rewrite_text(Rewriter *rewriter, const char *source, const char *text)
{
    g_autoptr(GString) typed = g_string_new(NULL);
    Scanner scanner = {text, 1};
    for (;;) {
        TokenKind kind = TOKEN_END;
        Error *error = scanner_next(&scanner, &kind, typed);
        rewriter->token.source = source;
        rewriter->token.line = rewriter->files ? scanner.line : 0;
        TRY(at_token(&rewriter->token, error));
        if (kind == TOKEN_END)
            return NULL;
        if (rewriter->files && g_str_equal(typed->str, "@include")) {
            rewriter->token.key = rewriter->levels[rewriter->depth].opening.key;
            const Token directive = rewriter->token;
            TRY(at_token(&directive, include(rewriter, &scanner)));
        } else {
            TRY(at_token(&rewriter->token, rewrite_token(rewriter, kind, typed->str)));
        }
    }
}

/* Reads no further than the limit, so that an endless file is refused too. */
static Error *read_text(Rewriter *rewriter, const char *path, char **text)
{
    size_t room = rewriter->max_bytes - rewriter->bytes_read;
    *text = g_malloc0(room + 2);
    FILE *file = fopen(path, "rb");
    size_t bytes = file ? fread(*text, 1, room + 1, file) : 0;
    if (bytes > room && g_str_has_prefix(*text, CASE_HEADING)) {
        rewriter->max_bytes = CASE_MAX_RECORDED_BYTES;
        room = rewriter->max_bytes - rewriter->bytes_read;
        *text = g_realloc(*text, room + 2);
        bytes += fread(*text + bytes, 1, room + 1 - bytes, file);
        (*text)[bytes] = '\0';
    }
    const int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure)
        return error_new(STATUS_INPUT, "cannot read %s: %s", path, g_strerror(failure));
    if (strlen(*text) < bytes)
        return error_new(STATUS_INPUT,
                         "%s is not a case file in UTF-8 text; if it is in UTF-16 "
                         "(\"Unicode\"), save it again as UTF-8",
                         path);
    if (bytes > room)
        return error_new(STATUS_INPUT, "%s is too large: a case and its includes may have %zu MiB",
                         path, rewriter->max_bytes >> 20);
    rewriter->bytes_read += bytes;
    return NULL;
}

static Error *rewrite_path(Rewriter *rewriter, const char *path)
{
    g_autofree char *text = NULL;
    TRY(read_text(rewriter, path, &text));
    g_ptr_array_add(rewriter->files, g_strdup(path));
    rewriter->include_depth++;
    TRY(rewrite_text(rewriter, keep(rewriter, path), text));
    rewriter->include_depth--;
    return NULL;
}

static Rewriter rewriter_start(GPtrArray *files, Rewritten *result)
{
    *result = (Rewritten){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(Token)),
                          g_string_chunk_new(4096)};
    const Token root = {.key = ""};
    return (Rewriter){.result = result,
                      .files = files,
                      .max_bytes = CASE_MAX_BYTES,
                      .levels = {{.opening = root, .closing = '}'}},
                      .token = root};
}

static Error *rewriter_finish(const Rewriter *rewriter)
{
    const Bracket *level = &rewriter->levels[rewriter->depth];
    const Token *opening = &level->opening;
    if (rewriter->depth == 0)
        return NULL;
    return at_token(opening, error_new(STATUS_INPUT, "this %s is never closed; add %c",
                                       opening->text, level->closing));
}

Error *rewrite_file(const char *path, GPtrArray *files, Rewritten *result)
{
    Rewriter rewriter = rewriter_start(files, result);
    TRY(rewrite_path(&rewriter, path));
    return rewriter_finish(&rewriter);
}

Error *rewrite_string(const char *label, const char *text, Rewritten *result)
{
    Rewriter rewriter = rewriter_start(NULL, result);
    TRY(rewrite_text(&rewriter, keep(&rewriter, label), text));
    return rewriter_finish(&rewriter);
}

Error *rewrite_value(const char *label, const char *key, const char *value, Rewritten *result)
{
    Rewriter rewriter = rewriter_start(NULL, result);
    TRY(rewrite_text(&rewriter, keep(&rewriter, label), "value ="));
    rewriter.token.key = keep(&rewriter, key);
    TRY(rewrite_text(&rewriter, rewriter.token.source, value));
    return rewriter_finish(&rewriter);
}

void rewritten_clear(Rewritten *result)
{
    if (!result->text)
        return;
    g_string_free(result->text, TRUE);
    g_array_unref(result->tokens);
    g_string_chunk_free(result->strings);
}
