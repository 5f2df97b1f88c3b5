// A job scheduler that leaks each run's output. Shape: two layers of wrappers, xstrdup over xmalloc.
#include "cronlet.h"
#include <stdio.h>
#include <stdlib.h>

enum { JOBS = 2000, SPOOL_SIZE = 256 * 1024 };

static void tick(struct job *jobs, int minute) {
    for (int i = 0; i < JOBS; i++)
        if (jobs[i].minutes[minute / 8] >> minute % 8 & 1) note_result(&jobs[i], minute);
}

int main(void) {
    struct job *jobs = xcalloc(JOBS, sizeof *jobs);
    char *spool = xmalloc(SPOOL_SIZE);
    for (int i = 0; i < JOBS; i++) {
        define_job(&jobs[i], i);
        expand_schedule(&jobs[i], 10 + i % 3 * 10);
    }
    for (int minute = 0; minute < 120; minute++) tick(jobs, minute);
    snprintf(spool, SPOOL_SIZE, "Last result: %s", jobs[JOBS - 1].last_output);
    puts(spool);
    free(spool);
}
