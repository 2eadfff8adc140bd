/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings that an instance does not keep from other tracers. Errors are reported here. */
#ifndef INLAY_CAPTURE_TRACEFS_GLOBAL_FILES_H
#define INLAY_CAPTURE_TRACEFS_GLOBAL_FILES_H

#include "capture/tracefs/configure.h"

/* Refuses if the global settings that the selection needs would disturb another user. */
int shared_check(const struct setup *setup);
/* Whether they can be made to let every call through without doing so. */
bool shared_can_widen(const struct setup *setup);
/* Sets them for the selection or, without @narrow, to let every call through. */
int shared_set_globals(struct setup *setup, bool narrow);
/* Sets the options of the tracers, or refuses if that disturbs another user. */
int shared_set_options(struct setup *setup);

#endif
