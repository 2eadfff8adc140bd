// SPDX-License-Identifier: GPL-2.0-only
#include "trace/selection.h"

void selection_clear(struct selection *selection)
{
	idset_clear(&selection->pids);
	idset_clear(&selection->tids);
	idset_clear(&selection->cpus);
	strlist_clear(&selection->comms);
	strlist_clear(&selection->graph);
	strlist_clear(&selection->nograph);
	strlist_clear(&selection->trace);
	strlist_clear(&selection->notrace);
}
