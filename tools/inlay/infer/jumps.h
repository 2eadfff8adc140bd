/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sites in a traced parent that a return address leaves out. Each function sets *@ret to NULL
 * if it finds none. With @filtered, traced functions too may have been on the way. Recordings store
 * the answers.
 */
#ifndef INLAY_INFER_JUMPS_H
#define INLAY_INFER_JUMPS_H

#include "infer/route.h"

/* Where @parent jumps to @callee. */
int route_to_tail_call(struct symbols *symbols, const struct symbol *parent,
		       const struct func_ref *callee, bool filtered, const struct route **ret);
/* How @parent gets to @untraced, which the route does not include. */
int route_to_caller(struct symbols *symbols, const struct symbol *parent,
		    const struct symbol *untraced, bool filtered, const struct route **ret);

#endif
