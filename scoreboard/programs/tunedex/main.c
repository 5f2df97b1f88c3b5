// A music library with a search index. Shape: all the memory is in GLib's containers.
#include "library.h"

enum { SONGS = 3600 };

int main(void) {
    struct library library = {
        .titles = g_ptr_array_new_with_free_func(g_free),
        .postings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .covers = g_byte_array_new(),
        .plays = g_array_new(FALSE, FALSE, sizeof(guint64)),
    };
    for (guint song = 0; song < SONGS; song++) {
        library_add_song(&library, song);
        library_index_song(&library, song);
        if (song % 10 == 0) library_add_cover(&library, song / 10);
    }
    for (guint i = 0; i < 30000; i++) library_count_play(&library, i * 13 % SONGS);
    g_print("%u songs, %u pairs\n", library.titles->len, g_hash_table_size(library.postings));
    g_hash_table_unref(library.postings);
    g_ptr_array_unref(library.titles);
    g_byte_array_unref(library.covers);
    g_array_unref(library.plays);
}
