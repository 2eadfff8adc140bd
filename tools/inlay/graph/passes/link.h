/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes links out of what the symbols say. Private to graph/. */
#ifndef INLAY_GRAPH_PASSES_LINK_H
#define INLAY_GRAPH_PASSES_LINK_H

#include "graph/call.h"
#include "infer/route.h"
#include "util/containers/arena.h"

/* A link without frames. @symbol may be NULL. NULL if out of memory. */
struct link *link_new(struct arena *arena, const struct func_ref *func,
		      const struct symbol *symbol);
int link_set_function(struct link *link, const struct func_ref *func, const struct symbol *symbol);

/* Adds the frames of a route from the parent, each with @flags. */
int link_add_route(struct link *link, const struct route *route, unsigned int flags);
/* Adds the frames of the callee's own site, which may lie @in_parent or in an untraced function. */
int link_add_site(struct link *link, const struct place *place, bool in_parent);
/* Completes a link that gets no site, for when @parent is not shown. */
int link_add_parent(struct link *link, const struct function *parent);

#endif
