#pragma once
#include <glib.h>

struct library { GPtrArray *titles; GHashTable *postings; GByteArray *covers; GArray *plays; };

const char *library_add_song(struct library *library, guint song);
void library_add_cover(struct library *library, guint album);
void library_index_song(struct library *library, guint song);
void library_count_play(struct library *library, guint song);
