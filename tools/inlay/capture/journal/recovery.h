/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the runs that have instances in tracefs, and undoes the dead ones. Reports its errors. */
#ifndef INLAY_CAPTURE_JOURNAL_RECOVERY_H
#define INLAY_CAPTURE_JOURNAL_RECOVERY_H

#include "capture/journal/undo.h"

struct census {
	struct undo *living; /* the journals of the runs that go on */
	size_t nr_living, capacity;
	unsigned int nr_dead;
	unsigned int nr_undone; /* of those */
	bool unfinished; /* one is left for another try */
	bool holds_settings; /* it has left more than instances, which are switched off */
	bool in_doubt; /* one has lost its journal, and shared settings may be its own */
};

/* Usable as a guard. */
void census_clear(struct census *census);

/* Returns an fd. While it is locked, no other inlay changes or restores anything. */
int recovery_lock(const struct tracing *tracing);
/* The caller holds that lock. What cannot be undone is counted, and is no error. */
int recovery_survey(const struct tracing *tracing, struct census *census);
/* Takes the lock meanwhile. It is an error if anything may be left. */
int recovery_run(const struct tracing *tracing, struct census *census);

/*
 * Applies @undo, and removes the journal of @pid. If another try may help, it notes there what is
 * done instead, and returns -EBUSY.
 */
int recovery_play_back(const struct tracing *tracing, pid_t pid, struct undo *undo);
/* Says how to try again. */
int recovery_refuse_unfinished(void);

#endif
