// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/live_symbols.h"

#include <errno.h>

#include "capture/machine.h"
#include "format/kallsyms.h"
#include "util/clock.h"
#include "util/containers/intern.h"
#include "util/io/file.h"

#define KALLSYMS "/proc/kallsyms"
/* To unload a module and load another in its place takes longer than this. */
#define MODULE_CHECK_NS (20 * NSEC_PER_MSEC)
#define FIRST_REREAD_NS NSEC_PER_SEC

struct live_symbols {
	struct trace_info *info;
	struct kallsyms names;
	struct map loads; /* the modules that the names cover, by name and address */
	struct map nameless; /* the addresses that have been found to have no name */
	uint64_t next_check_ns;
	uint64_t next_reread_ns, reread_pause_ns;
};

DEFINE_RELEASE(live_symbols_release, struct live_symbols *, live_symbols_free)

static int read_names(struct live_symbols *symbols)
{
	char *text = NULL;
	ssize_t len = file_read_all(KALLSYMS, &text);

	if (len < 0)
		return len == -ENOMEM ? -ENOMEM : 0;
	return kallsyms_add(&symbols->names, SYMBOLS_COMPLETE, 0, text, len, text);
}

/* The symbols of vmlinux come first, and never change. Each of the others has a tab. */
static int reread_names(struct live_symbols *symbols)
{
	char *text __cleanup(memory_release) = NULL;
	char *start = file_read_all(KALLSYMS, &text) > 0 ? strchr(text, '\t') : NULL;

	if (!start)
		return 0;
	while (start > text && start[-1] != '\n')
		start--;
	start = strdup(start);
	if (!start)
		return -ENOMEM;
	return kallsyms_add(&symbols->names, SYMBOLS_COMPLETE, 0, start, strlen(start), start);
}

/* @line is from /proc/modules. Returns 1 if this load of the module is new. */
static int note_load(struct live_symbols *symbols, const char *line)
{
	const char *name = intern_bytes(line, strcspn(line, " ")), *address = strstr(line, " 0x");
	uint64_t addr = address ? strtoull(address, NULL, 16) : 0;
	int err;

	if (!name)
		return -ENOMEM;
	if (map_get(&symbols->loads, map_key(name), addr))
		return 0;
	err = map_put(&symbols->loads, map_key(name), addr, symbols);
	if (!err)
		err = machine_add_module(symbols->info, name);
	return err == -ENOMEM ? err : 1;
}

/* Returns 1 if a module has been loaded since the last call. */
static int check_modules(struct live_symbols *symbols)
{
	char *text __cleanup(memory_release) = NULL;
	int any = 0;

	file_read_all("/proc/modules", &text);
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;) {
		int is_new = note_load(symbols, line);

		if (is_new < 0)
			return is_new;
		any |= is_new;
	}
	return any;
}

int live_symbols_new(struct trace_info *info, struct live_symbols **ret)
{
	struct live_symbols *symbols __cleanup(live_symbols_release) = calloc(1, sizeof(*symbols));
	int err;

	if (!symbols)
		return -ENOMEM;
	symbols->info = info;
	symbols->reread_pause_ns = FIRST_REREAD_NS;
	for (size_t i = 0; i < info->nr_modules; i++) {
		const struct module_info *module = &info->modules[i];

		if (map_put(&symbols->loads, map_key(module->name), module->addr, symbols))
			return -ENOMEM;
	}
	err = read_names(symbols);
	if (err)
		return err;
	info->stext = kallsyms_address(&symbols->names, "_stext");
	*ret = take(symbols);
	return 0;
}

void live_symbols_free(struct live_symbols *symbols)
{
	if (!symbols)
		return;
	kallsyms_clear(&symbols->names);
	map_clear(&symbols->loads);
	map_clear(&symbols->nameless);
	free(symbols);
}

/*
 * No cheap list tells of new BPF programs, and to read all symbols takes a tenth of a second. So
 * that is done ever more rarely.
 */
static bool is_reread_due(struct live_symbols *symbols, const struct site_ref *site,
			  uint64_t time_ns)
{
	if ((site->symbol && strcmp(site->module, "bpf") != 0) || time_ns < symbols->next_reread_ns)
		return false;
	symbols->next_reread_ns = time_ns + symbols->reread_pause_ns;
	symbols->reread_pause_ns *= 2;
	return true;
}

/* Code outside vmlinux may have come, or been replaced, since the names were read. */
static int refresh(struct live_symbols *symbols, const struct site_ref *site, uint64_t time_ns)
{
	bool is_new = !site->symbol && !map_get(&symbols->nameless, site->addr, 0);
	int loaded;

	if (!is_new && time_ns < symbols->next_check_ns)
		return 0;
	if (is_new && map_put(&symbols->nameless, site->addr, 0, symbols))
		return -ENOMEM;
	symbols->next_check_ns = time_ns + MODULE_CHECK_NS;
	loaded = check_modules(symbols);
	if (loaded < 0)
		return loaded;
	return loaded || is_reread_due(symbols, site, time_ns) ? reread_names(symbols) : 0;
}

const struct site_ref *live_symbols_site(struct live_symbols *symbols, uint64_t addr,
					 uint64_t time_ns)
{
	const struct site_ref *site = kallsyms_site(&symbols->names, addr);

	/* To a sample, the graph tracer's trampoline is code like any other. */
	if (site == &kallsyms_tail_call)
		return site_ref_get(
			&(struct site_ref){ intern("return_to_handler"), .addr = addr });
	if (!site || (site->symbol && !site->module) || !symbols->info->stext)
		return site;
	return refresh(symbols, site, time_ns) ? NULL : kallsyms_site(&symbols->names, addr);
}
