/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading binary recordings in tests. */
#ifndef INLAY_TESTS_EVENTS_H
#define INLAY_TESTS_EVENTS_H

#include "input/binary/binary.h"

/* An empty file in memory. */
int memory_fd(void);
/* The trace.dat for the .part in @part_fd, in another such file. */
int converted_fd(int part_fd);
/* NULL if the recording is refused. */
struct source *open_recording(int fd, enum call_sites call_sites);

/*
 * Reads @source to its end or its first EVENT_IDLE, and describes the events, with "|" between them,
 * in a string that lasts until the next call.
 */
const char *describe_events(struct source *source);

#endif
