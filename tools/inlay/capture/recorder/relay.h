/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a write to standard error from blocking, as it would on a full pipe or a stopped terminal.
 * A thread passes the text on. What is written while a pipe's worth of it waits is dropped.
 */
#ifndef INLAY_CAPTURE_RECORDER_RELAY_H
#define INLAY_CAPTURE_RECORDER_RELAY_H

struct relay;

/* Reports its errors. Does nothing if standard error is closed. */
int relay_start(struct relay **ret);
/* Waits until all is passed on, and gives standard error back. Accepts NULL. */
void relay_finish(struct relay *relay);

#endif
