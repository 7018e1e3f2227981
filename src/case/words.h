/* The unquoted words of a case file: names, numbers and booleans. Errors are not located. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

Error *word_check_name(const char *word);

/* Appends a value in a form that libconfig cannot misread: every number becomes floating point.
 * With `bare_strings`, a word that is no number or boolean becomes a string. */
Error *word_rewrite_value(const char *word, bool bare_strings, GString *text);
