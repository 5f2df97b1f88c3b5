// A feed reader. Shape: the memory is allocated by a library vendored in ext/, whose caller is the holder.
#include "gazette.h"
#include <stdio.h>
#include <stdlib.h>

enum { ARTICLES = 2500 };

int main(void) {
    twine body = {0};
    for (int i = 0; i < 20; i++) twine_add(&body, "<p>Boats will leave the north pier every twenty minutes in summer.");
    struct article *articles = calloc(ARTICLES, sizeof *articles);
    for (int i = 0; i < ARTICLES; i++) {
        set_title(&articles[i], i);
        render_preview(&articles[i], body.text);
        index_terms(&articles[i], body.text);
    }
    printf("%s (%zu bytes)\n", articles[0].title.text, articles[0].preview.length);
    for (int i = 0; i < ARTICLES; i++) {
        twine_drop(&articles[i].title);
        twine_drop(&articles[i].preview);
        free(articles[i].terms);
    }
    free(articles);
    twine_drop(&body);
}
