/* SPDX-License-Identifier: GPL-2.0-only */
/* The values of -e and --filter. Both functions get the struct session_options. */
#ifndef INLAY_CMD_OPTIONS_EVENTS_H
#define INLAY_CMD_OPTIONS_EVENTS_H

/* Sorts the words of a list into trace events and counters. */
int parse_events(void *field, const char *list);
/* Narrows the trace events of the last -e. */
int parse_event_filter(void *options, const char *filter);

#endif
