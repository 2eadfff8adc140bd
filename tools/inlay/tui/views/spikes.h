/* SPDX-License-Identifier: GPL-2.0-only */
/* The view of the slow calls that inlay catch has explained, down the chain of who waited for whom. */
#ifndef INLAY_TUI_VIEWS_SPIKES_H
#define INLAY_TUI_VIEWS_SPIKES_H

#include "tui/outline.h"

extern const struct outline_ops spikes_view;

#endif
