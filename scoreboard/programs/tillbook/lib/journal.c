#include "journal.h"
#include <sqlite3.h>
#include <stdlib.h>

struct journal { sqlite3 *database; sqlite3_stmt *insert; long *balances; long total; };

struct journal *journal_open(int capacity) {
    struct journal *journal = calloc(1, sizeof *journal);
    journal->balances = calloc(capacity, sizeof *journal->balances);
    if (sqlite3_open(":memory:", &journal->database) != SQLITE_OK) abort();
    sqlite3_exec(journal->database, "CREATE TABLE sales (id INTEGER PRIMARY KEY, receipt); BEGIN", NULL, NULL, NULL);
    sqlite3_prepare_v2(journal->database, "INSERT INTO sales VALUES (?, ?)", -1, &journal->insert, NULL);
    return journal;
}

// Every receipt stays in the in-memory database.
void journal_post(struct journal *journal, int sale, long cents, const char *receipt) {
    sqlite3_bind_int(journal->insert, 1, sale);
    sqlite3_bind_text(journal->insert, 2, receipt, -1, SQLITE_STATIC);
    if (sqlite3_step(journal->insert) != SQLITE_DONE) abort(); // HOLDER: journal_post
    sqlite3_reset(journal->insert);
    journal->balances[sale] = journal->total += cents;
}

long journal_close(struct journal *journal) {
    long total = journal->total;
    sqlite3_finalize(journal->insert);
    sqlite3_close(journal->database);
    free(journal->balances);
    free(journal);
    return total;
}
