#pragma once

struct journal;
struct journal *journal_open(int capacity);
void journal_post(struct journal *journal, int sale, long cents, const char *receipt);
long journal_close(struct journal *journal);
