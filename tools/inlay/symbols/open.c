// SPDX-License-Identifier: GPL-2.0-only
/* Opens and closes the symbols of one trace. */
#include "symbols/state.h"
#include "symbols/stored/stored.h"

static int find_kernel(struct symbols *symbols, const struct debuginfo_config *config,
		       const struct trace_info *info)
{
	bool has_stored = info->stored_symbols && !config->vmlinux;
	int err;

	if (config->prefers_code) {
		err = kernel_find_vmlinux(&symbols->kernel);
		return err || symbols->kernel.vmlinux || !has_stored ? err :
								       stored_load(symbols, info);
	}
	err = has_stored ? stored_load(symbols, info) : 0;
	return err || symbols_has_stored(symbols, NULL) ? err :
							  kernel_find_vmlinux(&symbols->kernel);
}

int symbols_open(struct debuginfo *debuginfo, const struct trace_info *info, struct symbols **ret)
{
	struct symbols *symbols __cleanup(symbols_release) = calloc(1, sizeof(*symbols));
	const struct debuginfo_config *config = debuginfo->config;
	bool usable;
	int err;

	if (!symbols)
		return -ENOMEM;
	kernel_init(&symbols->kernel, debuginfo, info);
	err = find_kernel(symbols, config, info);
	if (err)
		return err;

	usable = symbols->kernel.vmlinux || symbols->nr_stored || config->modules.count;
	if (!usable && config->required) {
		kernel_explain_absence(&symbols->kernel, LOG_ERROR);
		return -ENOENT;
	}
	if (!symbols->kernel.vmlinux && !symbols_has_stored(symbols, NULL))
		kernel_explain_absence(&symbols->kernel, LOG_NOTE);
	*ret = usable ? take(symbols) : NULL;
	return 0;
}

void symbols_free(struct symbols *symbols)
{
	if (!symbols)
		return;
	ordered_map_clear(&symbols->sites);
	ordered_map_clear(&symbols->funcs);
	ordered_map_clear(&symbols->answers);
	map_clear(&symbols->generated);
	map_clear(&symbols->printed_fits);
	map_clear(&symbols->stored_modules);
	arena_clear(&symbols->arena);
	kernel_clear(&symbols->kernel);
	free(symbols);
}

void symbols_get_fit(const struct symbols *symbols, struct symbols_fit *ret)
{
	*ret = symbols->kernel.fit;
}

struct kernel *symbols_kernel(struct symbols *symbols)
{
	return &symbols->kernel;
}
