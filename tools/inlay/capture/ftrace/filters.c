// SPDX-License-Identifier: GPL-2.0-only
#include "capture/ftrace/filters.h"

#include <fnmatch.h>
#include <sys/utsname.h>

#include "capture/machine.h"
#include "trace/pattern.h"
#include "trace/refs.h"
#include "trace/rust.h"
#include "util/io/file.h"
#include "util/log.h"
#include "util/text/units.h"

/* For each line, the kernel looks up the names of all its functions. */
#define MAX_GRAPH_LINES 64
#define MAX_LISTED_HOSTS 12
/*
 * An empty filter hooks everything, and in an instance so does one that only waits for a module.
 * This function keeps it from being empty, and is not called while anyone watches.
 */
#define IDLE_FUNCTION "emergency_restart"

struct resolver {
	const struct capture_config *config;
	const struct functions *functions;
	struct symbols *symbols;

	/* Of the option at hand. */
	char letter;
	struct writer lines;
	size_t nr_lines;
	bool incomplete; /* something that it names is not in the lines */
	bool has_hosts;
	const char *host; /* of the last inlined copy that was found */
	size_t nr_copies, nr_untraceable;
};

static bool is_graph_option(const struct resolver *resolver)
{
	return resolver->letter == 'G' || resolver->letter == 'g';
}

static void add_line(struct resolver *resolver, const char *line)
{
	if (list_has_item(writer_string(&resolver->lines) ?: "", "\n", line))
		return;
	if (is_graph_option(resolver) && resolver->nr_lines == MAX_GRAPH_LINES) {
		resolver->incomplete = true;
		return;
	}
	writer_printf(&resolver->lines, "%s\n", line);
	resolver->nr_lines++;
}

/* Adds what the kernel takes for the same as @pattern. Returns how many functions that is. */
static size_t add_functions(struct resolver *resolver, const char *pattern)
{
	const char *command = strstr(pattern, MODULE_COMMAND) ?: strchr(pattern, '\0');
	struct tracing_path glob = tracing_path("%.*s", (int)(command - pattern), pattern);
	/* The graph's files know no modules. */
	bool by_name = *command && is_graph_option(resolver);
	size_t count = 0;

	for (size_t i = 0; i < resolver->functions->count; i++) {
		const struct traceable *function = &resolver->functions->items[i];
		bool as_written;

		if (!pattern_matches(pattern, function->name, function->module))
			continue;
		count++;
		as_written = !*glob.text || !fnmatch(glob.text, function->name, 0) ||
			     !fnmatch(glob.text, symbol_undotted(function->name), 0);
		if (by_name || (!as_written && rust_may_be_mangled(function->name)))
			add_line(resolver, function->name);
		else if (as_written)
			add_line(resolver, pattern);
		else /* only its clones match, such as NAME.isra.0 */
			add_line(resolver, tracing_path("%s.*%s", glob.text, command).text);
	}
	return count;
}

static int add_host(const struct function *inlined, const struct symbol *host, void *context)
{
	struct resolver *resolver = context;
	const char *name;

	resolver->nr_copies++;
	resolver->host = host->function->name;
	if (resolver->letter != 'G')
		return 1;
	resolver->has_hosts = true;
	if (resolver->incomplete)
		return 1;
	name = functions_name_of(resolver->functions, resolver->symbols, host);
	/* Several symbols may have one path. */
	if (name && rust_may_be_mangled(name))
		add_functions(resolver, name);
	else if (name)
		add_line(resolver, name);
	else
		resolver->nr_untraceable++;
	return 0;
}

/* Returns whether there are inlined copies, or a negative errno. */
static int add_hosts(struct resolver *resolver, const char *pattern)
{
	int err;

	if (!resolver->symbols)
		return 0;
	resolver->nr_copies = 0;
	err = symbols_list_inlined(resolver->symbols, pattern, add_host, resolver);
	return err < 0 ? err : resolver->nr_copies > 0;
}

/* In the name of a module, "-" and "_" are the same. */
static bool matches_module(const char *text, const char *format, const char *module)
{
	struct tracing_path glob = tracing_path(format, module);

	for (char *at = glob.text; (at = strpbrk(at, "-_"));)
		*at = '?';
	return !fnmatch(glob.text, text, 0);
}

static bool is_installed(const char *module)
{
	char *text __cleanup(memory_release) = NULL;
	struct utsname system;

	uname(&system);
	file_read_all(tracing_path("/lib/modules/%s/modules.dep", system.release).text, &text);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (matches_module(line, "*/%s.ko*", module))
			return true;
	}
	return false;
}

/* Whether @pattern names a module that is not loaded, but may well be during the run. */
static bool awaits_module(const struct resolver *resolver, const char *pattern)
{
	const char *command = strstr(pattern, MODULE_COMMAND);
	const char *module = command ? command + strlen(MODULE_COMMAND) : "";

	if (!*module || strpbrk(module, "*?[! \t\n:") || strpbrk(pattern, " \t\n") ||
	    !access(tracing_path("/sys/module/%s/initstate", module).text, F_OK))
		return false;
	for (char **word = resolver->config->workload; word && *word; word++) {
		if (matches_module(*word, "*%s*", module))
			return true;
	}
	return resolver->config->force || is_installed(module);
}

struct host_list {
	struct writer names;
	size_t count;
};

static int list_host(const struct function *inlined, const struct symbol *host, void *context)
{
	struct host_list *list = context;

	if (list->count++ < MAX_LISTED_HOSTS)
		writer_printf(&list->names, "%s%s", list->names.len ? ", " : "",
			      host->function->name);
	return 0;
}

/* A watch has no -G to offer, so the user must choose among the hosts. */
static int refuse_to_watch(struct resolver *resolver, const char *pattern)
{
	struct host_list list = {};
	int err = symbols_list_inlined(resolver->symbols, pattern, list_host, &list);

	if (list.count > MAX_LISTED_HOSTS)
		writer_printf(&list.names, " and %zu more, which -F %s lists",
			      list.count - MAX_LISTED_HOSTS, pattern);
	if (!err)
		err = log_fail(-ENOENT,
			       "-T %s exists only inlined, and has no entry to hook\n"
			       "watch a function that holds it: %s",
			       pattern, writer_string(&list.names) ?: "");
	writer_clear(&list.names);
	return err;
}

static int refuse_pattern(struct resolver *resolver, const char *pattern)
{
	const char *remedy = "list the functions with -F 'PATTERN'";
	bool is_inlined = !is_graph_option(resolver) && add_hosts(resolver, pattern) > 0;

	if (is_inlined && resolver->config->watch)
		return refuse_to_watch(resolver, pattern);
	if (is_inlined)
		return log_fail(-ENOENT,
				"-%c %s exists only inlined, as in %s, and has no entry to hook\n"
				"use -G %s, or name a function that holds it; -F lists them",
				resolver->letter, pattern, resolver->host, pattern);
	if (strstr(pattern, MODULE_COMMAND))
		remedy = "if the module is loaded during the run, add --force";
	else if (!resolver->symbols)
		remedy = "list the functions with -F 'PATTERN'; inlined ones need debug info (-k)";
	return log_fail(-ENOENT, "-%c %s matches no function that the kernel can trace\n%s",
			resolver->letter, pattern, remedy);
}

static void note_unsearched(const struct resolver *resolver, const char *pattern)
{
	struct symbols_fit fit;

	symbols_get_fit(resolver->symbols, &fit);
	if (fit.nr_unsearched_modules)
		log_note(
			"-G %s leaves out any copies that are inlined in %zu module%s without debug info at hand\n"
			"name the files with --modules",
			pattern, fit.nr_unsearched_modules, plural(fit.nr_unsearched_modules));
}

static int add_pattern(struct resolver *resolver, const char *pattern)
{
	size_t nr_untraceable = resolver->nr_untraceable;
	bool traceable = add_functions(resolver, pattern) > 0;
	int inlined = 0;

	if (resolver->letter == 'G' || (resolver->letter == 'g' && !traceable))
		inlined = add_hosts(resolver, pattern);
	if (inlined < 0)
		return inlined;
	if (inlined && resolver->letter == 'G')
		note_unsearched(resolver, pattern);
	/* Its copies lie in untraced code only, so that their calls can turn up anywhere. */
	if (inlined && !traceable &&
	    resolver->nr_untraceable - nr_untraceable == resolver->nr_copies)
		resolver->incomplete = true;
	if (traceable || inlined)
		return 0;

	if (!awaits_module(resolver, pattern))
		return refuse_pattern(resolver, pattern);
	log_note("-%c %s takes effect when the module is loaded", resolver->letter, pattern);
	if (is_graph_option(resolver))
		resolver->incomplete = true;
	else
		add_line(resolver, pattern);
	if (resolver->letter == 'T')
		add_functions(resolver, IDLE_FUNCTION);
	return 0;
}

/* Each record reads the clock. Were that hooked, one tracer would record the other at work. */
static void add_clock_functions(struct resolver *resolver)
{
	static const char *const readers[] = {
		"arch_counter_read",
		"arch_counter_get_cnt*",
		"riscv_clocksource_rdtime",
		"read_hpet",
		"acpi_pm_read*",
		"kvm_clock_get_cycles",
		"xen_clocksource_get_cycles",
		"jiffies_read",
	};

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		add_functions(resolver, readers[i]);
}

static int resolve_option(struct resolver *resolver, char letter, const struct strlist *patterns,
			  char **ret)
{
	struct writer *lines = &resolver->lines;
	int err = 0;

	*resolver = (struct resolver){ resolver->config, resolver->functions, resolver->symbols,
				       letter };
	for (size_t i = 0; !err && i < patterns->count; i++)
		err = add_pattern(resolver, patterns->items[i]);
	if (letter == 'N' && machine_clock_may_be_hooked())
		add_clock_functions(resolver);

	if (!err && letter == 'G' && resolver->incomplete) {
		log_note("the kernel cannot filter for this -G: "
			 "all calls are recorded, and narrowed down afterwards");
		lines->len = 0;
	} else if (!err && resolver->nr_untraceable) {
		log_note("-G leaves out the inlined copies in %zu function%s that cannot be traced",
			 resolver->nr_untraceable, plural(resolver->nr_untraceable));
	}
	if (lines->len)
		lines->len--;
	if (!err && !writer_string(lines))
		err = -ENOMEM;
	*ret = lines->data;
	return err;
}

int filters_resolve(struct filters *filters, const struct capture_config *config,
		    const struct functions *functions, struct symbols *symbols)
{
	const struct selection *selection = config->selection;
	struct resolver resolver = { config, functions, symbols };
	int err = resolve_option(&resolver, 'T', &selection->trace, &filters->trace);

	if (err)
		return err;
	err = resolve_option(&resolver, 'N', &selection->notrace, &filters->notrace);
	if (err)
		return err;
	err = resolve_option(&resolver, 'g', &selection->nograph, &filters->nograph);
	if (err)
		return err;
	err = resolve_option(&resolver, 'G', &selection->graph, &filters->graph);
	/* The kernel counts the depth from its own roots, which must then be those of -G. */
	if (!resolver.incomplete && !resolver.has_hosts)
		filters->max_depth = selection->max_depth;
	return err;
}

void filters_clear(struct filters *filters)
{
	free(filters->graph);
	free(filters->nograph);
	free(filters->trace);
	free(filters->notrace);
	*filters = (struct filters){};
}
