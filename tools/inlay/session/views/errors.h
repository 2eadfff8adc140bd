/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay report --error: the graphs of the top-level calls that failed. */
#ifndef INLAY_SESSION_VIEWS_ERRORS_H
#define INLAY_SESSION_VIEWS_ERRORS_H

#include "analysis/errors/origin.h"
#include "output/graph/printer.h"
#include "session/session.h"

/* Fails if the trace cannot show errors, and warns if it may mislead. */
int errors_check_trace(const struct session *session, bool needs_return_values);
/* Says why no call, or not every call, that @search asks for was printed. */
void errors_note_missing(const struct error_search *search, uint64_t nr_printed);
/* @error is an errno, or ANY_ERROR. */
int errors_print(struct session *session, int error, const struct graph_printer_config *config);

#endif
