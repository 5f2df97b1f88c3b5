#include "library.h"

const char *library_add_song(struct library *library, guint song) {
    char *title = g_strdup_printf("Variation %u on a theme for strings, live at the old town hall", song);
    g_ptr_array_add(library->titles, title);
    return title;
}

void library_add_cover(struct library *library, guint album) {
    guint8 thumbnail[1024];
    memset(thumbnail, album, sizeof thumbnail);
    g_byte_array_append(library->covers, thumbnail, sizeof thumbnail);
}

// Files the song under every pair of letters in its title, repeats included.
void library_index_song(struct library *library, guint song) {
    const char *title = g_ptr_array_index(library->titles, song);
    for (guint i = 0; title[i + 1]; i++) {
        gpointer pair = GUINT_TO_POINTER(title[i] << 8 | title[i + 1]);
        GArray *hits = g_hash_table_lookup(library->postings, pair);
        if (!hits) {
            hits = g_array_new(FALSE, FALSE, sizeof(guint[3]));
            g_hash_table_insert(library->postings, pair, hits);
        }
        guint hit[3] = {song, i, 1};
        g_array_append_vals(hits, hit, 1); // HOLDER: library_index_song
    }
}

void library_count_play(struct library *library, guint song) {
    guint64 play = song;
    g_array_append_vals(library->plays, &play, 1);
}
