#include "tollgate.h"

static struct shelf rule_shelf = {sizeof(struct rule), NULL};
static struct shelf flow_shelf = {sizeof(struct flow), NULL};
static struct shelf timer_shelf = {sizeof(struct timer), NULL};

struct rule *add_rule(struct rule *rules, unsigned prefix) {
    struct rule *rule = shelf_take(&rule_shelf);
    *rule = (struct rule){rules, prefix, 0xffffff00, "allow"};
    return rule;
}

struct flow *track_flow(struct flow *flows, unsigned source) {
    struct flow *flow = shelf_take(&flow_shelf); // HOLDER: track_flow
    *flow = (struct flow){flows, source, 1, {0}};
    return flow;
}

struct timer *arm_timeout(struct timer *timers, struct flow *flow) {
    struct timer *timer = shelf_take(&timer_shelf);
    *timer = (struct timer){timers, flow->source + 30L, flow};
    return timer;
}

struct flow *close_flow(struct flow *flow) {
    struct flow *rest = flow->next;
    shelf_put(&flow_shelf, flow);
    return rest;
}
