#include "inkwell.h"

struct token *scan_tag(struct arena *arena, int line) {
    struct token *token = arena_push(arena, sizeof *token);
    *token = (struct token){line % 5, line * 40, 12, line};
    return token;
}
