/* Cuts case-file text into tokens, dropping space and comments. */
#pragma once

#include "lbm3d/base/error.h"

typedef enum { TOKEN_END, TOKEN_SIGN, TOKEN_WORD, TOKEN_STRING } TokenKind;

typedef struct {
    const char *at;
    int line; /* of the last token, or of the fault in it */
} Scanner;

/* Puts the next token in `text`, as typed. A sign is one of = : ; , { } [ ] ( ) and a word is any
 * run of other characters. An error is not located. */
Error *scanner_next(Scanner *scanner, TokenKind *kind, GString *text);
