/* SPDX-License-Identifier: GPL-2.0-only */
/* From a view that has run, to what its output says of itself. */
#ifndef INLAY_SESSION_PROVENANCE_H
#define INLAY_SESSION_PROVENANCE_H

#include "output/provenance.h"
#include "session/session.h"

static inline struct provenance view_provenance(const struct view *view)
{
	const struct settings *settings = view->settings;

	return (struct provenance){
		.info = &view->source->info,
		.stats = &view->stats,
		.subtracted = settings->overhead == OVERHEAD_SUBTRACT ? &view->cost : NULL,
		.tracer_share = view_tracer_share(view),
		.irqs = settings->irqs,
		.sleep = settings->sleep,
	};
}

#endif
