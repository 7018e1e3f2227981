/* The terms of a formula that need not be worked out in every cell of a grid. A term is a bracket,
 * with its function if it has one. One without x is constant along a row, and one in x alone is the
 * same in all rows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MAX_TERMS = 32 }; /* further ones stay in the formula */

typedef struct {
    char name[4]; /* no longer than any term, since muparser limits a formula's length */
    char *text;
    bool is_in_x;
} FormulaTerm;

typedef struct {
    GString *rest; /* the formula, with each term's name in its place */
    int count;
    FormulaTerm all[MAX_TERMS];
} FormulaTerms;

/* Takes the largest such terms out of a text that muparser has accepted. */
FormulaTerms formula_terms_find(const char *text);

/* Frees the texts. */
void formula_terms_clear(FormulaTerms *terms);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FormulaTerms, formula_terms_clear)
