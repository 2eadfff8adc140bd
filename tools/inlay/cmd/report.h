/* SPDX-License-Identifier: GPL-2.0-only */
/* The call graph as a command: report, and trace, which is report without a file. */
#ifndef INLAY_CMD_REPORT_H
#define INLAY_CMD_REPORT_H

#include "output/graph/printer.h"
#include "session/session.h"

/* With @live_only, a FILE is wrong usage. */
int report_run(const struct command *command, int argc, char **argv, bool live_only);
/* What the shared options say of how @view's graph is printed. */
struct graph_style report_style(const struct view *view);

#endif
