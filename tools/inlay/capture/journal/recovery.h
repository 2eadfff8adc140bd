/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the runs that have instances in tracefs, and undoes the dead ones. Reports its errors. */
#ifndef INLAY_CAPTURE_JOURNAL_RECOVERY_H
#define INLAY_CAPTURE_JOURNAL_RECOVERY_H

#include "capture/journal/undo.h"

/* The runs that were found, and what became of the dead ones. Start with a zeroed one. */
struct recovery {
	struct undo *living; /* the journals of the runs that go on */
	size_t nr_living, capacity;
	unsigned int nr_dead;
	unsigned int nr_undone; /* of those */
	bool unfinished; /* one is left for another try */
	bool holds_settings; /* it has left more than instances, which are switched off */
	bool settings_unknown; /* one has lost its journal, and shared settings may be its own */
};

/* Usable as a guard. */
void recovery_clear(struct recovery *recovery);

/* Returns an fd. While it is locked, no other inlay changes or restores anything. */
int recovery_lock(struct tracing *tracing);
/* The caller holds that lock. What cannot be undone is counted, and is no error. */
int recovery_survey(struct tracing *tracing, struct recovery *recovery);
/* Takes the lock meanwhile. It is an error if anything may be left. */
int recovery_run(struct tracing *tracing, struct recovery *recovery);

/*
 * Applies @undo, and removes the journal of @pid. If another try may help, it notes there what is
 * done instead, and returns -EBUSY.
 */
int recovery_play_back(struct tracing *tracing, pid_t pid, struct undo *undo);
/* Says how to try again. */
int recovery_refuse_unfinished(void);

#endif
