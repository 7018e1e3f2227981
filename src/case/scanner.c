#include "scanner.h"

#include <stdbool.h>
#include <string.h>

#define SIGNS "=:;,{}[]()"

enum { BYTE_ORDER_MARK = 0xFEFF };

static bool at_line_end(const char *at)
{
    return !*at || *at == '\n' || *at == '\r';
}

static bool at_line_comment(const char *at)
{
    return *at == '#' || (at[0] == '/' && at[1] == '/');
}

static bool at_block_comment(const char *at)
{
    return at[0] == '/' && at[1] == '*';
}

/* No-break spaces come with text copied from a web page. */
static bool at_space(const char *at)
{
    const gunichar character = g_utf8_get_char_validated(at, -1);
    return g_unichar_isspace(character) || character == BYTE_ORDER_MARK;
}

static void advance_to(Scanner *scanner, const char *end)
{
    for (; scanner->at < end; scanner->at++)
        scanner->line += *scanner->at == '\n' || (*scanner->at == '\r' && scanner->at[1] != '\n');
}

static Error *skip_blanks(Scanner *scanner)
{
    for (;;) {
        const char *at = scanner->at;
        if (at_space(at)) {
            advance_to(scanner, g_utf8_next_char(at));
        } else if (at_line_comment(at)) {
            scanner->at += strcspn(at, "\r\n");
        } else if (at_block_comment(at)) {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return error_new(STATUS_INPUT, "this comment never ends; close it with */");
            advance_to(scanner, end + 2);
        } else {
            return NULL;
        }
    }
}

static Error *skip_string(Scanner *scanner)
{
    const char *at = scanner->at + 1;
    for (; *at != '"'; at++) {
        if (at_line_end(at))
            return error_new(STATUS_INPUT, "a string does not end on this line; close it with \"");
        if (*at != '\\')
            continue;
        if (at[1] != '\\' && at[1] != '"')
            return error_new(STATUS_INPUT,
                             "a backslash in a string can only stand before \\ or \"; "
                             "write a path with / between its folders");
        at++;
    }
    scanner->at = at + 1;
    return NULL;
}

static bool at_word_end(const char *at)
{
    return !*at || strchr(SIGNS "\"", *at) || at_space(at) || at_line_comment(at) ||
           at_block_comment(at);
}

Error *scanner_next(Scanner *scanner, TokenKind *kind, GString *text)
{
    TRY(skip_blanks(scanner));
    const char *start = scanner->at;
    if (!*start) {
        *kind = TOKEN_END;
    } else if (*start == '"') {
        *kind = TOKEN_STRING;
        TRY(skip_string(scanner));
    } else if (strchr(SIGNS, *start)) {
        *kind = TOKEN_SIGN;
        scanner->at++;
    } else {
        *kind = TOKEN_WORD;
        while (!at_word_end(scanner->at))
            scanner->at++;
    }
    g_string_truncate(text, 0);
    g_string_append_len(text, start, scanner->at - start);
    return NULL;
}
