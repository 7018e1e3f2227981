/* Rewrites what people type into text that libconfig reads correctly.
 *
 * Left to itself, libconfig refuses [0.1, 0, 0], a trailing comma and a byte-order mark, and it
 * misreads large integers, backslashes and unclosed comments without a word. The rewritten text has
 * one token a line, so libconfig's line numbers index `tokens`. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

enum {
    CASE_MAX_BYTES = 1 << 20,           /* of a file and all that it includes */
    CASE_MAX_RECORDED_BYTES = 32 << 20, /* the same, of a case.cfg that lbm3d wrote */
    CASE_MAX_NESTING = 16,              /* of brackets, and of includes */
    CASE_MAX_MEMBERS = 1000,            /* of a group */
};

typedef struct {
    const char *text;   /* as typed */
    const char *key;    /* of the setting that it belongs to */
    const char *source; /* a file's path, or the label of a value */
    int line;           /* zero outside a file */
} Token;

typedef struct {
    GString *text;
    GArray *tokens;
    GStringChunk *strings;
} Rewritten;

/* Adds the path of every file read to `files`. After a failure the result must still be cleared. */
Error *rewrite_file(const char *path, GPtrArray *files, Rewritten *result);

/* Rewrites settings that are in no file, and so include none. */
Error *rewrite_string(const char *label, const char *text, Rewritten *result);

/* Rewrites the value of the setting `key` as a setting of its own. A bare word is a string here,
 * since shells take quotes away. */
Error *rewrite_value(const char *label, const char *key, const char *value, Rewritten *result);

void rewritten_clear(Rewritten *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rewritten, rewritten_clear)

/* "cavity.cfg:7", or the label. */
char *token_where(const Token *token);
