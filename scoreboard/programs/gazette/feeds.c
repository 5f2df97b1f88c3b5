#include "gazette.h"
#include <stdio.h>
#include <stdlib.h>

void set_title(struct article *article, int number) {
    char title[128];
    snprintf(title, sizeof title, "Story %d: the harbour council meets again to discuss the new ferry timetable", number);
    twine_add(&article->title, title);
}

// The preview should stop after the first paragraph.
void render_preview(struct article *article, const char *body) {
    twine_add_escaped(&article->preview, body); // HOLDER: render_preview
    twine_add(&article->preview, "...");
}

void index_terms(struct article *article, const char *body) {
    article->terms = calloc(48, sizeof *article->terms);
    for (int i = 0; i < 64 && body[i]; i++) article->terms[body[i] % 48]++;
}
