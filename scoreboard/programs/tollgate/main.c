// A packet filter that never expires half-open flows.
// Shape: its own pool of fixed-size objects under a neutral name, filled from a worker thread.
#include "tollgate.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { PORTS = 65536 };
struct filter { struct rule *rules; struct flow *flows; struct timer *timers; long *hits; };

static void *serve(void *argument) {
    struct filter *filter = argument;
    for (unsigned source = 0; source < 24000; source++) {
        filter->hits[source * 31 % PORTS]++;
        filter->flows = track_flow(filter->flows, source);
        if (source % 4 == 0) filter->flows = close_flow(filter->flows);
        else filter->timers = arm_timeout(filter->timers, filter->flows);
    }
    return NULL;
}

int main(void) {
    struct filter filter = {.hits = calloc(PORTS, sizeof(long))};
    for (unsigned i = 0; i < 6000; i++) filter.rules = add_rule(filter.rules, i << 8);
    pthread_t worker;
    if (!filter.hits || pthread_create(&worker, NULL, serve, &filter)) return 1;
    pthread_join(worker, NULL);
    printf("last flow %u, due %ld\n", filter.flows->source, filter.timers->due);
    free(filter.hits);
}
