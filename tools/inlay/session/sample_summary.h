/* SPDX-License-Identifier: GPL-2.0-only */
/* What the samples of a session lack, and how to read them, on standard error. */
#ifndef INLAY_SESSION_SAMPLE_SUMMARY_H
#define INLAY_SESSION_SAMPLE_SUMMARY_H

#include "session/session.h"

/* The closing notes and the summary line, after samples_run(). */
void summarize_samples(const struct sampling *sampling, const struct sample_stats *stats);

#endif
