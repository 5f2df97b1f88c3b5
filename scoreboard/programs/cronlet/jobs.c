#include "cronlet.h"
#include <stdio.h>

void define_job(struct job *job, int number) {
    char command[160];
    snprintf(command, sizeof command, "backup --volume %d --key %0100d", number, number);
    job->command = xstrdup(command);
}

void expand_schedule(struct job *job, int step) {
    job->minutes = xcalloc(1440 / 8, 1);
    for (int minute = 0; minute < 1440; minute += step) job->minutes[minute / 8] |= 1 << minute % 8;
}

// The previous output is never freed.
void note_result(struct job *job, int minute) {
    char output[400];
    snprintf(output, sizeof output, "%-200s finished at minute %d", job->command, minute);
    job->last_output = xstrdup(output); // HOLDER: note_result
}
