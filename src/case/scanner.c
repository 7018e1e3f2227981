#include "scanner.h"
#include "node.h"

#include "lbm3d/case/case.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xFEFF };

typedef struct {
    Rewriter *rewriter;
    GPtrArray *files; /* NULL for text that is in no file */
    size_t bytes_read, max_bytes;
} Scanner;

/* Returns the end of the space or comment that starts at `at`: `at` itself if none does, and NULL
 * for an unclosed comment. Unicode spaces count, as they come with text copied from a web page. */
static const char *after_blank(const char *at)
{
    const gunichar character = g_utf8_get_char_validated(at, -1);
    if (g_unichar_isspace(character) || character == BYTE_ORDER_MARK)
        return g_utf8_next_char(at);
    if (*at == '#' || (at[0] == '/' && at[1] == '/'))
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : NULL;
}

/* Moves `*at` past the next token, which `typed` receives; at the end of the text that is empty.
 * Counts the lines passed in `*line`, unless that is zero. */
static Error *next_token(const char **at, int *line, GString *typed)
{
    const char *start = *at, *end = NULL;
    while ((end = after_blank(start)) != start) {
        if (!end)
            return error_new(STATUS_INPUT, "this comment never ends; close it with */");
        for (; start < end; start++)
            *line += *line && (*start == '\n' || (*start == '\r' && start[1] != '\n'));
    }
    if (*start == '"') {
        for (end++; !strchr("\"\r\n", *end); end += *end == '\\' ? 2 : 1)
            if (*end == '\\' && end[1] != '\\' && end[1] != '"')
                return error_new(STATUS_INPUT, "a backslash in a string can only stand before \\ "
                                               "or \"; write a path with / between its folders");
        if (*end++ != '"')
            return error_new(STATUS_INPUT, "a string does not end on this line; close it with \"");
    } else if (*start && strchr(CASE_SIGNS, *start)) {
        end++;
    } else {
        while (!strchr(CASE_SIGNS "\"", *end) && after_blank(end) == end)
            end++;
    }
    g_string_append_len(g_string_truncate(typed, 0), start, end - start);
    *at = end;
    return NULL;
}

/* Reads no further than the limit, so that an endless file is refused too. */
static Error *read_text(Scanner *scanner, const char *path, GString *text)
{
    FILE *file = fopen(path, "rbe");
    while (file && !feof(file) && !ferror(file) && scanner->bytes_read <= scanner->max_bytes) {
        char block[4096];
        const size_t bytes = fread(block, 1, sizeof block, file);
        g_string_append_len(text, block, (gssize)bytes);
        scanner->bytes_read += bytes;
        if (scanner->bytes_read > scanner->max_bytes && g_str_has_prefix(text->str, CASE_HEADING))
            scanner->max_bytes = CASE_MAX_RECORDED_BYTES;
    }
    const int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure)
        return error_new(STATUS_INPUT, "cannot read %s: %s", path, g_strerror(failure));
    if (strlen(text->str) < text->len)
        return error_new(STATUS_INPUT,
                         "%s is not a case file in UTF-8 text; if it is in UTF-16 "
                         "(\"Unicode\"), save it again as UTF-8",
                         path);
    if (scanner->bytes_read > scanner->max_bytes)
        return error_new(STATUS_INPUT, "%s is too large: a case and its includes may have %zu MiB",
                         path, scanner->max_bytes >> 20);
    return NULL;
}

static Error *scan(Scanner *scanner, const char *text, int depth);

/* Scans the file at `path`, a string that `files` takes over. `depth` counts the includes. */
static Error *scan_path(Scanner *scanner, char *path, int depth)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_ptr_array_add(scanner->files, path);
    TRY(read_text(scanner, path, text));
    scanner->rewriter->token.source = path;
    scanner->rewriter->token.line = 1;
    return scan(scanner, text->str, depth);
}

/* Scans the file whose name follows an @include at `*at`, then returns to the including file. */
static Error *include(Scanner *scanner, const char **at, int depth)
{
    Token *token = &scanner->rewriter->token;
    const char *source = token->source;
    int line = token->line; /* counted apart, so that an error stays at the @include */
    g_autoptr(GString) quoted = g_string_new(NULL);
    token->key = scanner->rewriter->open[scanner->rewriter->depth].opening.key;
    TRY(next_token(at, &line, quoted));
    if (*quoted->str != '"')
        return error_new(STATUS_INPUT, "@include takes a path in double quotes");
    if (depth == CASE_MAX_NESTING)
        return error_new(STATUS_INPUT,
                         "@include nests more than %d deep; does a file include itself?", depth);
    g_autofree char *name = g_strcompress(g_string_truncate(quoted, quoted->len - 1)->str + 1);
    TRY(scan_path(scanner, path_beside(source, name), depth + 1));
    token->source = source;
    token->line = line;
    return NULL;
}

static Error *scan(Scanner *scanner, const char *text, int depth)
{
    Token *token = &scanner->rewriter->token;
    g_autoptr(GString) typed = g_string_new(NULL);
    for (;;) {
        TRY(token_locate(token, next_token(&text, &token->line, typed)));
        if (typed->len == 0)
            return NULL;
        TRY(token_locate(token, scanner->files && g_str_equal(typed->str, "@include")
                                    ? include(scanner, &text, depth)
                                    : rewriter_add(scanner->rewriter, typed->str)));
    }
}

Error *scan_file(const char *path, GPtrArray *files, Rewriter *rewriter)
{
    return scan_path(&(Scanner){rewriter, files, .max_bytes = CASE_MAX_BYTES}, g_strdup(path), 0);
}

Error *scan_text(const char *text, Rewriter *rewriter)
{
    return scan(&(Scanner){.rewriter = rewriter}, text, 0);
}
