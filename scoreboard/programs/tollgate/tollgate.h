#pragma once
#include <stddef.h>

// Hands out objects of one size.
struct shelf { size_t size; void *spare; };
void *shelf_take(struct shelf *shelf);
void shelf_put(struct shelf *shelf, void *object);

struct flow { struct flow *next; unsigned source, packets; char window[240]; };
struct rule { struct rule *next; unsigned prefix, mask; char label[48]; };
struct timer { struct timer *next; long due; struct flow *flow; };

struct rule *add_rule(struct rule *rules, unsigned prefix);
struct flow *track_flow(struct flow *flows, unsigned source);
struct timer *arm_timeout(struct timer *timers, struct flow *flow);
struct flow *close_flow(struct flow *flow);
