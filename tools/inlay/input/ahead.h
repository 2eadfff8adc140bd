/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads and decodes a file on a second thread, while the first works on the events. */
#ifndef INLAY_INPUT_AHEAD_H
#define INLAY_INPUT_AHEAD_H

#include "input/source.h"

/*
 * Replaces *@source, of which nothing has been read, with one that gives the same events, info and
 * messages in the same order. It must not keep lines. A source that cannot be read ahead stays as
 * it is, and so does any after a failure.
 */
int source_read_ahead(struct source **source);

#endif
