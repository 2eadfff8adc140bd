/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings that an instance does not keep from other tracers. A refusal fails the journal. */
#ifndef INLAY_CAPTURE_FTRACE_GLOBAL_FILES_H
#define INLAY_CAPTURE_FTRACE_GLOBAL_FILES_H

#include "capture/ftrace/ftrace.h"

/* Refuses if the global settings that the selection needs would disturb another user. */
void global_files_check(struct ftrace *ftrace);
/* Whether they can be made to let every call through without doing so. */
bool global_files_can_widen(const struct ftrace *ftrace);
/* Sets them for the selection or, without @narrow, to let every call through. */
void global_files_set(struct ftrace *ftrace, bool narrow);
/* Sets the options of the tracers, or refuses if that disturbs another user. */
void global_files_set_options(struct ftrace *ftrace);

#endif
