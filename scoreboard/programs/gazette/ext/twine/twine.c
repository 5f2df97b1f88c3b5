#include "twine.h"
#include <stdlib.h>
#include <string.h>

static void twine_write(twine *string, const char *text, size_t length) {
    if (string->length + length + 1 > string->room) {
        string->room = (string->length + length + 1) * 3 / 2;
        string->text = realloc(string->text, string->room);
        if (!string->text) abort();
    }
    memcpy(string->text + string->length, text, length);
    string->length += length;
    string->text[string->length] = 0;
}

void twine_add(twine *string, const char *text) { twine_write(string, text, strlen(text)); }

void twine_add_escaped(twine *string, const char *text) {
    for (const char *mark; (mark = strchr(text, '<')); text = mark + 1) {
        twine_write(string, text, mark - text);
        twine_add(string, "&lt;");
    }
    twine_add(string, text);
}

void twine_drop(twine *string) {
    free(string->text);
    *string = (twine){0};
}
