#include "inkwell.h"
#include <stdio.h>

struct symbol *declare(struct arena *arena, struct symbol *scope, int line) {
    struct symbol *symbol = arena_push(arena, sizeof *symbol);
    symbol->next = scope;
    snprintf(symbol->name, sizeof symbol->name, "field_%d", line);
    return symbol;
}
