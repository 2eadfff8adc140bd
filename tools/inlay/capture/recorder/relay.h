/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a write to standard error from blocking, as it would on a full pipe or a stopped terminal.
 * A thread passes the text on. What is written while a pipe's worth of it waits is dropped.
 */
#ifndef INLAY_CAPTURE_RECORDER_RELAY_H
#define INLAY_CAPTURE_RECORDER_RELAY_H

#include <pthread.h>
#include <stdbool.h>

/* Start with a zeroed one. Its fds stay open until the process ends. */
struct relay {
	int from, to;
	pthread_t thread;
	bool running;
};

/* Reports its errors. Does nothing if standard error is closed. */
int relay_start(struct relay *relay);
/* Waits until all is passed on, and gives standard error back. */
void relay_finish(struct relay *relay);

#endif
