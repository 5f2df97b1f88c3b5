#pragma once
#include <twine.h>

struct article { twine title, preview; unsigned *terms; };
void set_title(struct article *article, int number);
void render_preview(struct article *article, const char *body);
void index_terms(struct article *article, const char *body);
