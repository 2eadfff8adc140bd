/* SPDX-License-Identifier: GPL-2.0-only */
/* Every command. Each is defined in the file of its name, and trace in report's. */
#ifndef INLAY_CMD_COMMANDS_H
#define INLAY_CMD_COMMANDS_H

#include "cmd/options/parse.h"

extern const struct command cmd_trace;
extern const struct command cmd_record;
extern const struct command cmd_report;
extern const struct command cmd_fold;
extern const struct command cmd_flame;
extern const struct command cmd_profile;
extern const struct command cmd_tree;
extern const struct command cmd_browse;
extern const struct command cmd_latency;
extern const struct command cmd_catch;
extern const struct command cmd_export;
extern const struct command cmd_diff;
extern const struct command cmd_check;
extern const struct command cmd_reset;

#endif
