// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/metadata.h"

#include "trace/limits.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* A section takes a NUL and an address at least. */
#define MIN_SECTION_SIZE 9

struct chunk {
	struct recording *recording;
	const struct chunk_header *header;
	struct scanner body;
	uint64_t offset;
};

int part_check_version(const struct recording *recording, const char *signature)
{
	uint32_t version = load32(signature + PART_MAGIC_SIZE, false);

	if (version >= PART_FIRST_VERSION && version <= PART_VERSION)
		return 0;
	return log_fail(
		-EPROTONOSUPPORT,
		"%s: recorded in version %u of inlay's format; this inlay reads up to version %u\n"
		"use a newer inlay",
		recording->info->name, version, PART_VERSION);
}

/* An empty string is not known. */
static int scan_name(struct scanner *body, const char **ret)
{
	const char *name = scan_string(body);

	*ret = *name ? intern(name) : NULL;
	return *name && !*ret ? -ENOMEM : 0;
}

static int apply_layout(struct chunk *chunk)
{
	struct recording *recording = chunk->recording;
	struct part_layout layout = part_layout_scan(&chunk->body);

	if (recording->page_size || recording->formats.nr_files)
		return recording_invalid(recording, chunk->offset, "a layout that is not first");
	recording->formats.big_endian = layout.big_endian;
	recording_set_clock(recording, layout.clock);
	return recording_set_page_size(recording, layout.page_size, chunk->offset) ?:
		       recording_set_header_page(recording, layout.header_page,
						 strlen(layout.header_page), chunk->offset);
}

static int apply_format(struct chunk *chunk)
{
	const char *system = scan_string(&chunk->body);
	const char *text = scan_string(&chunk->body);

	return recording_add_format(chunk->recording, system, text, strlen(text), chunk->offset);
}

static int apply_printk_formats(struct chunk *chunk)
{
	return record_formats_set_printk(&chunk->recording->formats, chunk->body.data,
					 chunk->body.left);
}

static int apply_kernel(struct chunk *chunk)
{
	struct recording *recording = chunk->recording;
	struct trace_info *info = recording->info;
	uint32_t flags = scan_uint(&chunk->body, 4);
	uint32_t nr_cpus = scan_uint(&chunk->body, 4);

	recording->has_retaddr |= !!(flags & KERNEL_RETADDR);
	recording->has_function_stream |= !!(flags & KERNEL_FUNCTION_STREAM);
	info->content |= (flags & KERNEL_SWITCHES ? TRACE_HAS_SWITCHES : 0) |
			 (flags & KERNEL_ARGS ? TRACE_HAS_ARGS : 0) |
			 (flags & KERNEL_NO_SLEEP_TIME ? TRACE_NO_SLEEP_TIME : 0) |
			 (flags & KERNEL_FILTERED ? TRACE_FILTERED : 0);
	info->stext = scan_uint(&chunk->body, 8);
	if (scan_name(&chunk->body, &info->release) || scan_name(&chunk->body, &info->build_id))
		return -ENOMEM;
	return recording_count_cpus(recording, nr_cpus, chunk->offset);
}

/* Takes the sections of @module. */
static int store_module(struct trace_info *info, struct module_info *module)
{
	struct module_info *modules;
	size_t i = 0;

	while (i < info->nr_modules &&
	       (info->modules[i].name != module->name || info->modules[i].addr != module->addr ||
		info->modules[i].build_id != module->build_id))
		i++;
	if (i == info->nr_modules) {
		modules = reallocarray(info->modules, i + 1, sizeof(*modules));
		if (!modules)
			return -ENOMEM;
		info->modules = modules;
		info->nr_modules++;
	} else {
		free(info->modules[i].sections);
	}
	info->modules[i] = *module;
	module->sections = NULL;
	return 0;
}

static int scan_module(struct chunk *chunk, struct module_info *module)
{
	struct scanner *body = &chunk->body;
	int err = scan_name(body, &module->name) ?: scan_name(body, &module->build_id);

	if (err)
		return err;
	module->addr = scan_uint(body, 8);
	module->size = scan_uint(body, 8);
	module->nr_sections = scan_uint(body, 4);
	if (!module->name || module->nr_sections > body->left / MIN_SECTION_SIZE)
		return recording_invalid(chunk->recording, chunk->offset, "an impossible module");

	module->sections = calloc(module->nr_sections + 1, sizeof(*module->sections));
	if (!module->sections)
		return -ENOMEM;
	for (size_t i = 0; i < module->nr_sections; i++) {
		module->sections[i].name = intern(scan_string(body));
		module->sections[i].addr = scan_uint(body, 8);
		if (!module->sections[i].name)
			return -ENOMEM;
	}
	return 0;
}

static int apply_module(struct chunk *chunk)
{
	struct module_info module = {};
	int err = scan_module(chunk, &module) ?: store_module(chunk->recording->info, &module);

	free(module.sections);
	return err;
}

static int apply_fact(struct chunk *chunk)
{
	const char *key = scan_string(&chunk->body);

	return trace_info_set_fact(chunk->recording->info, key, scan_string(&chunk->body));
}

static int apply_cost(struct chunk *chunk)
{
	struct tracer_cost *cost = &chunk->recording->info->cost;

	/* No call costs a second; larger figures could overflow a sum. */
	cost->inner_ns = min((double)scan_uint(&chunk->body, 8) / 1000, 1e9);
	cost->outer_ns = min((double)scan_uint(&chunk->body, 8) / 1000, 1e9);
	cost->error_ns = min((double)scan_uint(&chunk->body, 8) / 1000, 1e9);
	return 0;
}

static int apply_stored_symbols(struct chunk *chunk)
{
	struct trace_info *info = chunk->recording->info;
	void *copy = malloc(chunk->body.left + 1);

	if (!copy)
		return -ENOMEM;
	free(info->stored_symbols);
	info->stored_symbols = memcpy(copy, chunk->body.data, chunk->body.left);
	info->stored_symbols_size = chunk->body.left;
	return 0;
}

static int apply_tasks(struct chunk *chunk)
{
	int err = 0;

	while (!err && chunk->body.left) {
		int32_t pid = scan_uint(&chunk->body, 4);
		int32_t tgid = scan_uint(&chunk->body, 4);

		err = recording_list_task(chunk->recording, pid, tgid, scan_string(&chunk->body));
	}
	return err;
}

static int apply_watermark(struct chunk *chunk)
{
	chunk->recording->watermark = max(chunk->recording->watermark, scan_uint(&chunk->body, 8));
	return 0;
}

static int apply_stats(struct chunk *chunk)
{
	char *text __cleanup(memory_release) = strndup(chunk->body.data, chunk->body.left);
	struct lane *lane;
	int err;

	if (!text)
		return -ENOMEM;
	if (chunk->header->stream >= NR_STREAMS)
		return 0;
	err = recording_lane(chunk->recording, chunk->header->stream, chunk->header->cpu,
			     chunk->offset, &lane);
	if (!err)
		lane->stats = cpu_stats_parse(text);
	return err;
}

int part_apply_chunk(struct recording *recording, const struct chunk_header *header,
		     const char *body, uint64_t offset)
{
	static int (*const apply[])(struct chunk *) = {
		[CHUNK_LAYOUT] = apply_layout,
		[CHUNK_FORMAT] = apply_format,
		[CHUNK_PRINTK_FORMATS] = apply_printk_formats,
		[CHUNK_KERNEL] = apply_kernel,
		[CHUNK_MODULE] = apply_module,
		[CHUNK_FACT] = apply_fact,
		[CHUNK_COST] = apply_cost,
		[CHUNK_STORED_SYMBOLS] = apply_stored_symbols,
		[CHUNK_TASKS] = apply_tasks,
		[CHUNK_WATERMARK] = apply_watermark,
		[CHUNK_STATS] = apply_stats,
	};
	struct chunk chunk = { recording, header, { body, header->size }, offset };
	int err;

	if (header->type >= ARRAY_SIZE(apply) || !apply[header->type])
		return 0;
	err = apply[header->type](&chunk);
	if (!err && chunk.body.overrun)
		return recording_invalid(recording, offset,
					 "a chunk that is too short for its type");
	return err;
}

int part_apply_symbols(struct recording *recording, char *body, size_t size, uint64_t offset)
{
	struct scanner in = { body, size };
	uint32_t kind = scan_uint(&in, 4);
	uint64_t since_ns = scan_uint(&in, 8);

	if (!in.overrun)
		return kallsyms_add(&recording->names, kind, since_ns, in.data, in.left, body);
	free(body);
	return recording_invalid(recording, offset, "a list of symbols without its header");
}

int part_mark_cut(struct recording *recording)
{
	for (unsigned int cpu = 0; cpu < recording->info->nr_cpus; cpu++) {
		struct lane *lane;
		int err = recording_lane(recording, STREAM_GRAPH, cpu, recording->size, &lane);

		if (err)
			return err;
	}
	for (size_t i = 0; i < recording->nr_lanes; i++)
		recording->lanes[i]->cut = true;
	return 0;
}
