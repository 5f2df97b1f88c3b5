package controller

import (
	"fmt"

	v1 "example.com/rolloutd/api/v1"
)

type Reconciler struct {
	revisions []*v1.Rollout
	events    []string
}

func (r *Reconciler) Reconcile(rollout *v1.Rollout) {
	rollout.Generation++
	r.recordRevision(rollout)
	r.events = append(r.events, fmt.Sprintf("Normal Progressing rollout/%s moved to generation %d and is waiting for its replicas", rollout.Name, rollout.Generation))
}

func (r *Reconciler) recordRevision(rollout *v1.Rollout) {
	revision := rollout.DeepCopy() // HOLDER: Reconciler.recordRevision
	r.revisions = append(r.revisions, revision)
}
