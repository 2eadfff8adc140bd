// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/kallsyms.h"

#include <fcntl.h>

#include "capture/machine.h"
#include "trace/facts.h"
#include "util/io/file.h"
#include "util/log.h"

#define KALLSYMS "/proc/kallsyms"
#define PATCH_SITES "available_filter_functions_addrs"
/* A module's code can run a little before its event, to take parameters. */
#define LOAD_LEAD_NS 100000ULL

/* Under kptr_restrict=2 even root reads zeros. */
static uint64_t find_stext(const char *kallsyms)
{
	const char *line = strstr(kallsyms, " _stext\n");

	while (line && line > kallsyms && line[-1] != '\n')
		line--;
	return line ? strtoull(line, NULL, 16) : 0;
}

bool kallsyms_hides_addresses(void)
{
	char *kallsyms __cleanup(memory_release) = NULL;

	return file_read_all(KALLSYMS, &kallsyms) <= 0 || !find_stext(kallsyms);
}

/*
 * To get past the symbols of vmlinux takes longer than a module may stay loaded, so that is done
 * beforehand. The newest module then comes first.
 */
static void skip_to_modules(struct kallsyms_writer *writer)
{
	lseek(writer->kallsyms_fd, writer->modules_offset, SEEK_SET);
}

static int write_complete(struct kallsyms_writer *writer, const char *kallsyms, size_t len)
{
	const char *first_module = memchr(kallsyms, '\t', len);
	const char *last_newline = first_module ? memrchr(kallsyms, '\n', first_module - kallsyms) :
						  NULL;

	writer->modules_offset = last_newline ? last_newline - kallsyms : (off_t)len - 1;
	writer->kallsyms_fd = open(KALLSYMS, O_RDONLY | O_CLOEXEC);
	if (writer->kallsyms_fd < 0)
		return log_errno("cannot open " KALLSYMS);
	skip_to_modules(writer);
	if (writer->unwanted)
		return 0;
	return spool_report(writer->spool, part_write_symbols(writer->spool->part, SYMBOLS_COMPLETE,
							      0, kallsyms, len));
}

static int write_hidden(struct kallsyms_writer *writer, struct trace_info *info)
{
	struct writer anchor __cleanup(writer_clear) = {};
	char *sites __cleanup(memory_release) = NULL;
	int err = 0;

	writer->hidden = true;
	helper_find_anchor(writer->helper, &anchor);
	if (anchor.len && writer_string(&anchor))
		err = trace_info_set_fact(info, FACT_ANCHOR, anchor.data);
	if (err)
		return err;

	if (tracing_read(writer->helper->tracing, PATCH_SITES, &sites)) {
		log_warning(KALLSYMS
			    " shows no addresses (kernel.kptr_restrict): "
			    "functions have names only with debug info, and none in modules");
		return 0;
	}
	return spool_report(writer->spool, part_write_symbols(writer->spool->part, SYMBOLS_EXACT, 0,
							      sites, strlen(sites)));
}

int kallsyms_writer_start(struct kallsyms_writer *writer, struct trace_info *info)
{
	char *kallsyms __cleanup(memory_release) = NULL;
	ssize_t len = file_read_all(KALLSYMS, &kallsyms);

	if (len < 0 && len != -ENOENT && len != -EACCES && len != -EPERM)
		return log_fail(len, "cannot read " KALLSYMS ": %s", strerror(-len));
	info->stext = len > 0 ? find_stext(kallsyms) : 0;
	return info->stext ? write_complete(writer, kallsyms, len) : write_hidden(writer, info);
}

/* The lines of a module follow one another, and end in its name. */
static void collect_lines(FILE *file, const char *module, struct writer *out)
{
	struct tracing_path ending = tracing_path("[%s]\n", module);
	char *line __cleanup(memory_release) = NULL;
	size_t capacity = 0;

	while (getline(&line, &capacity, file) > 0) {
		if (strstr(line, ending.text))
			writer_str(out, line);
		else if (out->len)
			break;
	}
}

static void collect_symbols(struct kallsyms_writer *writer, const char *module, struct writer *out)
{
	FILE *file __cleanup(stdio_release) = NULL;

	if (writer->hidden)
		file = fopen(tracing_full_path(writer->helper->tracing, PATCH_SITES).text, "re");
	else
		file = fdopen(dup(writer->kallsyms_fd), "r");
	if (file)
		collect_lines(file, module, out);
}

static int write_module(struct kallsyms_writer *writer, const struct module_load *load)
{
	struct trace_info info __cleanup(trace_info_clear) = {};
	struct writer symbols __cleanup(writer_clear) = {};
	struct part_writer *part = writer->spool->part;
	/* The sections come first: they are quick to read, and enough with the module's file. */
	int err = machine_add_module(&info, load->name);

	if (err == -ENOENT) {
		log_warning("the module %s was gone before its symbols could be read", load->name);
		return 0;
	}
	if (err)
		return err;
	collect_symbols(writer, load->name, &symbols);

	if (symbols.err)
		return symbols.err;
	err = part_write_module(part, &info.modules[0]);
	if (!err && symbols.len)
		err = part_write_symbols(part, writer->hidden ? SYMBOLS_EXACT : SYMBOLS_COMPLETE,
					 load->time - min(load->time, LOAD_LEAD_NS), symbols.data,
					 symbols.len);
	if (!writer->hidden)
		skip_to_modules(writer);
	return spool_check(writer->spool, err);
}

int kallsyms_writer_update(struct kallsyms_writer *writer)
{
	struct module_load load;
	int err = 0;

	while (!err && helper_next_load(writer->helper, &load))
		err = write_module(writer, &load);
	return err;
}
