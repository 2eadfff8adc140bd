// SPDX-License-Identifier: GPL-2.0-only
#include "session/call_sites.h"

#include "infer/infer.h"
#include "util/log.h"

static int try_inferring(enum call_sites wanted, const struct trace_info *info,
			 struct symbols *symbols)
{
	const char *obstacle = inference_obstacle(symbols);

	if (!obstacle)
		return 1;
	if (wanted == CALL_SITES_INFER)
		return log_fail(-ENOTSUP, "cannot infer call sites: %s", obstacle);
	log_note("%s has no return addresses, and call sites cannot be inferred: %s", info->name,
		 obstacle);
	return 0;
}

int call_sites_choose(enum call_sites wanted, const struct trace_info *info,
		      struct symbols *symbols)
{
	bool has_sites = info->content & TRACE_HAS_SITES;

	if (info->content & TRACE_EXITS_ONLY) {
		log_note("%s has exits only, so inlined functions cannot be shown\n"
			 "trace with tracing_thresh at 0, and use --graph-opts thresh= here",
			 info->name);
		return 0;
	}
	if (wanted == CALL_SITES_INFER || (wanted == CALL_SITES_AUTO && !has_sites))
		return try_inferring(wanted, info, symbols);
	if (wanted == CALL_SITES_AUTO ||
	    (has_sites && wanted == (info->call_sites ?: CALL_SITES_RETADDR)))
		return 0;
	return log_fail(-EINVAL,
			"%s has no return addresses from %s\n"
			"leave out --call-sites to use the best that it has",
			info->name,
			wanted == CALL_SITES_RETADDR ? "funcgraph-retaddr" : "a function tracer");
}
