// SPDX-License-Identifier: GPL-2.0-only
#include "capture/machine.h"

#include <glob.h>
#include <sys/utsname.h>

#include "capture/tracefs/tracing.h"
#include "symbols/elf/build_id.h"
#include "trace/facts.h"
#include "trace/limits.h"
#include "util/clock.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/io/stream.h"
#include "util/io/writer.h"
#include "util/log.h"
#include "util/text/prefix.h"

/* The file without its last newline, or NULL. */
static char *read_text(const char *path)
{
	char *text;
	ssize_t len = file_read_all(path, &text);

	if (len < 0)
		return NULL;
	if (len && text[len - 1] == '\n')
		text[len - 1] = '\0';
	return text;
}

/* What follows @key and its separator on the first line of @text that starts with it, or NULL. */
static char *find_field(char *text, const char *key)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		if (starts_with(line, key))
			return line + strlen(key) + strspn(line + strlen(key), " \t:");
	}
	return NULL;
}

unsigned int machine_nr_cpus(void)
{
	char *list __cleanup(memory_release) = read_text("/sys/devices/system/cpu/possible");
	const char *last = list;

	if (!list)
		return sysconf(_SC_NPROCESSORS_CONF);
	for (const char *at = list; (at = strpbrk(at, ",-"));)
		last = ++at;
	return strtoul(last, NULL, 10) + 1;
}

int machine_online_cpus(struct idset *cpus)
{
	static const char path[] = "/sys/devices/system/cpu/online";
	char *list __cleanup(memory_release) = NULL;
	ssize_t len = file_read_all(path, &list);
	int err;

	if (len < 0)
		return log_fail(len, "cannot read %s: %s%s", path, strerror(-len),
				len == -ENOENT ? "\nis sysfs mounted?" : "");
	list[strcspn(list, "\n")] = '\0';
	err = idset_parse(cpus, list, MAX_CPUS);
	if (err && err != -ENOMEM)
		return log_fail(err, "%s holds no list of CPUs", path);
	return err;
}

uint64_t machine_available_memory(void)
{
	char *text __cleanup(memory_release) = read_text("/proc/meminfo");
	const char *kb = find_field(text, "MemAvailable");

	return kb ? strtoull(kb, NULL, 10) << 10 :
		    (uint64_t)sysconf(_SC_AVPHYS_PAGES) * getpagesize();
}

static int64_t read_time_offset(void)
{
	char *text __cleanup(memory_release) = read_text("/proc/self/timens_offsets");
	char *field = find_field(text, "monotonic");
	int64_t seconds = field ? strtoll(field, &field, 10) : 0;

	return field ? seconds * (int64_t)NSEC_PER_SEC + strtoll(field, NULL, 10) : 0;
}

void *machine_reserve_memory(size_t size)
{
	void *memory = malloc(size);

	if (memory)
		explicit_bzero(memory, size);
	return memory;
}

uint64_t machine_trace_time(void)
{
	static int64_t offset;
	static bool known;

	if (!known) {
		offset = read_time_offset();
		known = true;
	}
	return clock_now_ns() - offset;
}

bool machine_clock_may_be_hooked(void)
{
	char *source __cleanup(memory_release) =
		read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource");

	return !source || strcmp(source, "tsc") != 0;
}

/* Under kptr_restrict the addresses read as zero, and are left out. */
static int read_sections(struct module_info *module)
{
	glob_t files __cleanup(globfree) = {};
	size_t capacity = 0;

	glob(tracing_path("/sys/module/%s/sections/*", module->name).text,
	     GLOB_PERIOD | GLOB_NOSORT, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *text __cleanup(memory_release) = read_text(files.gl_pathv[i]);
		struct module_section section = { intern(basename(files.gl_pathv[i])),
						  text ? strtoull(text, NULL, 16) : 0 };

		if (!section.addr)
			continue;
		if (!section.name ||
		    array_reserve(&module->sections, &capacity, module->nr_sections + 1))
			return -ENOMEM;
		module->sections[module->nr_sections++] = section;
	}
	return 0;
}

/* @line is from /proc/modules: NAME SIZE USES USERS STATE ADDRESS. */
static int add_module_line(struct trace_info *info, char *line)
{
	struct module_info *module = reallocarray(info->modules, info->nr_modules + 1,
						  sizeof(*module));
	const char *address = strstr(line, " 0x");

	if (!module)
		return -ENOMEM;
	info->modules = module;
	module += info->nr_modules++;
	*module = (struct module_info){ .name = intern(strsep(&line, " ")) };
	if (!module->name)
		return -ENOMEM;
	module->addr = address ? strtoull(address, NULL, 16) : 0;
	module->size = line ? strtoull(line, NULL, 10) : 0;
	module->build_id = build_id_from_notes(
		tracing_path("/sys/module/%s/notes/.note.gnu.build-id", module->name).text);
	return read_sections(module);
}

/* All modules, or the one called @only. */
static int add_modules(struct trace_info *info, const char *only)
{
	char *text __cleanup(memory_release) = NULL;
	ssize_t size = file_read_all("/proc/modules", &text);
	int err = 0;

	/* A kernel without modules has no such file. */
	if (size < 0 && size != -ENOENT)
		return log_fail(size, "cannot read /proc/modules: %s", strerror(-size));
	for (char *rest = text, *line; !err && (line = strsep(&rest, "\n")) && *line;) {
		size_t len = strcspn(line, " ");

		if (!only || (len == strlen(only) && !strncmp(line, only, len)))
			err = add_module_line(info, line);
	}
	return err;
}

int machine_add_module(struct trace_info *info, const char *name)
{
	size_t before = info->nr_modules;
	int err = add_modules(info, name);

	if (err)
		return err;
	return info->nr_modules > before ? 0 : -ENOENT;
}

int machine_identify(struct trace_info *info)
{
	struct utsname system;

	uname(&system);
	info->name = intern("the running kernel");
	info->format = FORMAT_PART;
	info->nr_cpus = machine_nr_cpus();
	info->release = intern(system.release);
	info->build_id = build_id_from_notes("/sys/kernel/notes");
	return info->name && info->release ? add_modules(info, NULL) : -ENOMEM;
}

static int set_fact(struct trace_info *info, const char *key, const char *value)
{
	return value && *value ? trace_info_set_fact(info, key, value) : 0;
}

/* Linux version RELEASE (USER@HOST) (COMPILER, LINKER) #BUILD */
static void put_compiler(struct writer *out)
{
	char *version __cleanup(memory_release) = read_text("/proc/version");
	const char *start = version ? strstr(version, ") (") : NULL;
	const char *end = start ? strstr(start, ") #") : NULL;

	if (end)
		writer_bytes(out, start + strlen(") ("), end - start - strlen(") ("));
}

static void put_mitigations(struct writer *out)
{
	glob_t files __cleanup(globfree) = {};

	glob("/sys/devices/system/cpu/vulnerabilities/*", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *state __cleanup(memory_release) = read_text(files.gl_pathv[i]);

		if (state)
			writer_printf(out, "%s: %s\n", basename(files.gl_pathv[i]), state);
	}
}

static bool put_config_from(struct writer *out, const char *path)
{
	struct stream *stream __cleanup(stream_release) = NULL;
	enum log_level level = log_set_level(LOG_SILENT);
	ssize_t got = stream_open(path, &stream) ? -EIO : 1;

	while (got > 0)
		got = stream_fill(stream, STREAM_WAIT);
	log_set_level(level);
	if (got < 0)
		return false;

	for (const char *end; (end = memchr(stream->data, '\n', stream->len));) {
		size_t len = end + 1 - stream->data;

		if (*stream->data == 'C')
			writer_bytes(out, stream->data, len);
		stream_consume(stream, len);
	}
	return true;
}

static void put_config(struct writer *out, const char *release)
{
	if (!put_config_from(out, "/proc/config.gz") &&
	    !put_config_from(out, tracing_path("/boot/config-%s", release).text))
		put_config_from(out, tracing_path("/lib/modules/%s/config", release).text);
}

int machine_describe(struct trace_info *info)
{
	struct writer compiler __cleanup(writer_clear) = {};
	char *boot_line __cleanup(memory_release) = read_text("/proc/cmdline");
	char *cpus __cleanup(memory_release) = read_text("/proc/cpuinfo");
	struct writer mitigations __cleanup(writer_clear) = {};
	struct writer config __cleanup(writer_clear) = {};
	struct utsname system;

	uname(&system);
	put_compiler(&compiler);
	put_mitigations(&mitigations);
	put_config(&config, system.release);

	if (set_fact(info, FACT_ARCH, system.machine) ||
	    set_fact(info, FACT_COMPILER, writer_string(&compiler)) ||
	    set_fact(info, FACT_BOOT_LINE, boot_line) ||
	    set_fact(info, FACT_CPU_MODEL, find_field(cpus, "model name")) ||
	    set_fact(info, FACT_MITIGATIONS, writer_string(&mitigations)) ||
	    set_fact(info, FACT_CONFIG, writer_string(&config)))
		return -ENOMEM;
	return 0;
}
