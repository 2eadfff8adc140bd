/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The entries of a journal, their text, and how to play them back. After a first line that starts
 * with "inlay-journal 1 ", each entry is "ACTION PATH LENGTH\n", LENGTH bytes, and a newline.
 */
#ifndef INLAY_CAPTURE_JOURNAL_UNDO_H
#define INLAY_CAPTURE_JOURNAL_UNDO_H

#include "capture/tracefs/tracing.h"
#include "util/io/writer.h"

#define UNDO_SIGNATURE "inlay-journal 1 "

enum undo_action {
	UNDO_SET, /* give a file its value back */
	UNDO_CLEAR, /* empty a file */
	UNDO_RMDIR, /* remove an instance */
	UNDO_GIVEN, /* no action: what a file that was saved holds during the run */
	UNDO_DONE, /* no action: an earlier try has dealt with this path */
};

void undo_put_entry(struct writer *out, enum undo_action action, const char *path,
		    const char *value);

struct undo {
	struct undo_entry *entries;
	size_t count, capacity;
	size_t stored_len; /* of the text that holds them; 0 if there is none */
};

/* Copies the strings. */
int undo_add(struct undo *undo, enum undo_action action, const char *path, const char *value);
void undo_drop_last(struct undo *undo);
/* Leaves out an entry that is cut, as its change was never made. Reports, as of @name. */
int undo_parse(struct undo *undo, char *text, const char *name);
/* Usable as a guard. */
void undo_clear(struct undo *undo);
/* The value that @path has once all is undone, or NULL if no entry concerns it. */
const char *undo_original(const struct undo *undo, const char *path);
/* Entries that tell what the saved files hold now. For failures, see tracing_check(). */
void undo_put_given(struct writer *out, const struct undo *undo, struct tracing *tracing);
/* Has undo_apply() leave alone, and name, what somebody has changed since. Reports its errors. */
int undo_spare_changes(struct undo *undo, struct tracing *tracing);
/*
 * Does all that it can, and reports what it cannot. It needs one fd at a time, and memory only to
 * see that a value is back. An entry is done once that is seen, or the kernel refuses it for good.
 */
int undo_apply(struct undo *undo, struct tracing *tracing);
bool undo_is_done(const struct undo *undo);
/* Whether undo_apply() has left more for another try than instances, which are switched off. */
bool undo_holds_settings(const struct undo *undo);
/* Entries that tell another try what is done. */
void undo_put_done(struct writer *out, const struct undo *undo);

#endif
