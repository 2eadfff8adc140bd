/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stored form of a journal, and how to play it back. After a first line of
 * "inlay-journal 1 BOOT_ID", each entry is "ACTION PATH LENGTH\n", LENGTH bytes, and a newline.
 */
#ifndef INLAY_CAPTURE_JOURNAL_UNDO_H
#define INLAY_CAPTURE_JOURNAL_UNDO_H

#include "capture/tracefs/tracing.h"
#include "util/io/writer.h"

enum undo_action {
	UNDO_SET, /* give a file its value back */
	UNDO_CLEAR, /* empty a file */
	UNDO_RMDIR, /* remove an instance */
	UNDO_GIVEN, /* no action: what a file that was saved holds during the run */
};

void undo_put_header(struct writer *out);
void undo_put_entry(struct writer *out, enum undo_action action, const char *path,
		    const char *value);

struct undo {
	char *text; /* which the entries point into */
	struct undo_entry *entries;
	size_t count, capacity;
	struct writer foreign_events;
};

/*
 * Leaves out an entry that is cut, as its change was never made, and all of another boot.
 * Reports its errors.
 */
int undo_load(const char *file, struct undo *undo);
/* Usable as a guard. */
void undo_clear(struct undo *undo);
/* The value that @path has once all is undone, or NULL if no entry concerns it. */
const char *undo_original(const struct undo *undo, const char *path);
/* Entries that tell what the saved files hold now. */
void undo_put_given(struct writer *out, const struct undo *undo, const struct tracing *tracing);
/* Has undo_apply() leave alone, and name, what somebody has changed since those entries. */
void undo_spare_changes(struct undo *undo, const struct tracing *tracing);
/* Does all that it can, and reports what it cannot. -EBUSY if another try may help. */
int undo_apply(struct undo *undo, const struct tracing *tracing);
/* Whether undo_apply() has left more for another try than instances, which are switched off. */
bool undo_holds_settings(const struct undo *undo);
/* A whole journal of what undo_apply() has left for another try. */
void undo_put_remainder(struct writer *out, const struct undo *undo);

#endif
