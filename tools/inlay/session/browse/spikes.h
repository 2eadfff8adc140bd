/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a file of inlay catch for the browser. */
#ifndef INLAY_SESSION_BROWSE_SPIKES_H
#define INLAY_SESSION_BROWSE_SPIKES_H

#include "session/session.h"
#include "tui/subject.h"

/* Fills @list, and gives it to @subject, with the summary as its notes. */
int load_spikes(struct session *session, struct spike_list *list, struct browse_subject *subject);

#endif
