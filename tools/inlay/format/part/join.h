/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives a trace the samples of another run. */
#ifndef INLAY_FORMAT_PART_JOIN_H
#define INLAY_FORMAT_PART_JOIN_H

#include "format/part/writer.h"

/*
 * Appends the samples of the finished stream @fd to @part, with its modules. Returns 0 or a negative
 * errno, which the caller reports.
 */
int part_join_samples(struct part_writer *part, int fd);

#endif
