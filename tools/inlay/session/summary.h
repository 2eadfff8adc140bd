/* SPDX-License-Identifier: GPL-2.0-only */
/* What a session that has run says of itself: on standard error, and inside its output. */
#ifndef INLAY_SESSION_SUMMARY_H
#define INLAY_SESSION_SUMMARY_H

#include "output/provenance.h"
#include "session/session.h"

/* The result borrows from @session. */
struct provenance session_provenance(const struct session *session);
/*
 * The closing notes and the summary line. Call it last, once the output is complete, and return
 * its result: -ENOSPC if a full disk cut a live trace short.
 */
int session_summarize(const struct session *session);
/* Two parts of that, for a command that reads several traces. */
void session_note_fit(const struct session *session);
void summarize_stats(const struct graph_stats *stats);

#endif
