/* twine 1.2: growable strings. */
#pragma once
#include <stddef.h>

typedef struct { char *text; size_t length, room; } twine;
void twine_add(twine *string, const char *text);
void twine_add_escaped(twine *string, const char *text);
void twine_drop(twine *string);
