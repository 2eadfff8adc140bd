// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/chunks.h"

#include <math.h>

#include "format/lane.h"
#include "format/samples/samples.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* A section takes a NUL and an address at least. */
#define MIN_SECTION_SIZE 9

/* The flags of CHUNK_KERNEL. */
enum kernel_flags {
	KERNEL_RETADDR = 1 << 0,
	KERNEL_FUNCTION_STREAM = 1 << 1,
	KERNEL_SWITCHES = 1 << 2,
	KERNEL_ARGS = 1 << 3,
	KERNEL_NO_SLEEP_TIME = 1 << 4,
	KERNEL_FILTERED = 1 << 5,
	KERNEL_SAMPLES_ONLY = 1 << 8,
};

struct chunk {
	struct recording *recording;
	const struct chunk_header *header;
	struct scanner body;
	uint64_t offset;
};

static void put32(struct writer *out, uint32_t value)
{
	put_uint(out, value, 4, false);
}

static void put64(struct writer *out, uint64_t value)
{
	put_uint(out, value, 8, false);
}

static int append_bytes(struct part_writer *part, enum chunk_type type, const void *data,
			size_t len)
{
	return part_writer_append(part, (struct chunk_header){ .type = type }, data, len);
}

/* Clears @body. */
static int append_body(struct part_writer *part, enum chunk_type type, struct writer *body)
{
	int err = body->err;

	if (!err)
		err = append_bytes(part, type, body->data, body->len);
	writer_clear(body);
	return err;
}

static int append_pair(struct part_writer *part, enum chunk_type type, const char *first,
		       const char *second)
{
	struct writer body = {};

	put_string(&body, first);
	put_string(&body, second);
	return append_body(part, type, &body);
}

int part_check_version(const struct recording *recording, const char *signature)
{
	uint32_t version = part_signature_version(signature);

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

int part_write_layout(struct part_writer *part, const struct part_layout *layout)
{
	struct writer body = {};

	put32(&body, layout->big_endian);
	put32(&body, layout->page_size);
	put_string(&body, layout->clock);
	put_string(&body, layout->header_page);
	put_string(&body, layout->header_event);
	return append_body(part, CHUNK_LAYOUT, &body);
}

struct part_layout part_layout_scan(struct scanner *body)
{
	struct part_layout layout;

	layout.big_endian = scan_uint(body, 4);
	layout.page_size = scan_uint(body, 4);
	layout.clock = scan_string(body);
	layout.header_page = scan_string(body);
	layout.header_event = scan_string(body);
	return layout;
}

static int apply_layout(struct chunk *chunk)
{
	struct recording *recording = chunk->recording;
	struct part_layout layout = part_layout_scan(&chunk->body);
	int err;

	if (recording->layout.page_size || recording->formats.nr_files)
		return recording_invalid(recording, chunk->offset, "a layout that is not first");
	recording->layout.big_endian = layout.big_endian;
	recording_set_clock(recording, layout.clock);
	err = recording_set_page_size(recording, layout.page_size, chunk->offset);
	if (err)
		return err;
	return recording_set_header_page(recording, layout.header_page, chunk->offset);
}

int part_write_format(struct part_writer *part, const char *system, const char *format)
{
	return append_pair(part, CHUNK_FORMAT, system, format);
}

static int apply_format(struct chunk *chunk)
{
	const char *system = scan_string(&chunk->body);
	const char *text = scan_string(&chunk->body);

	return recording_add_format(chunk->recording, system, text, strlen(text), chunk->offset);
}

int part_write_printk_formats(struct part_writer *part, const char *text)
{
	return append_bytes(part, CHUNK_PRINTK_FORMATS, text, strlen(text));
}

static int apply_printk_formats(struct chunk *chunk)
{
	return record_formats_set_printk(&chunk->recording->formats, chunk->body.data,
					 chunk->body.left);
}

static uint32_t kernel_flags(const struct trace_info *info)
{
	return (info->call_sites == CALL_SITES_RETADDR ? KERNEL_RETADDR : 0) |
	       (info->call_sites == CALL_SITES_FUNCTION ? KERNEL_FUNCTION_STREAM : 0) |
	       (info->content & TRACE_HAS_SWITCHES ? KERNEL_SWITCHES : 0) |
	       (info->content & TRACE_HAS_ARGS ? KERNEL_ARGS : 0) |
	       (info->content & TRACE_NO_SLEEP_TIME ? KERNEL_NO_SLEEP_TIME : 0) |
	       (info->content & TRACE_FILTERED ? KERNEL_FILTERED : 0) |
	       (info->content & TRACE_SAMPLES_ONLY ? KERNEL_SAMPLES_ONLY : 0);
}

int part_write_info(struct part_writer *part, const struct trace_info *info)
{
	struct writer body = {};
	int err;

	put32(&body, kernel_flags(info));
	put32(&body, info->nr_cpus);
	put64(&body, info->stext);
	put_string(&body, info->release);
	put_string(&body, info->build_id);
	err = append_body(part, CHUNK_KERNEL, &body);

	for (size_t i = 0; !err && i < info->nr_modules; i++)
		err = part_write_module(part, &info->modules[i]);
	for (size_t i = 0; !err && i < info->nr_facts; i++)
		err = part_write_fact(part, info->facts[i].key, info->facts[i].value);
	if (!err && (info->cost.inner_ns > 0 || info->cost.outer_ns > 0))
		err = part_write_cost(part, &info->cost);
	if (!err && info->stored_symbols)
		err = part_write_stored_symbols(part, info->stored_symbols,
						info->stored_symbols_size);
	return err;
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
			 (flags & KERNEL_FILTERED ? TRACE_FILTERED : 0) |
			 (flags & KERNEL_SAMPLES_ONLY ? TRACE_SAMPLES_ONLY : 0);
	info->stext = scan_uint(&chunk->body, 8);
	if (scan_name(&chunk->body, &info->release) || scan_name(&chunk->body, &info->build_id))
		return -ENOMEM;
	return recording_count_cpus(recording, nr_cpus, chunk->offset);
}

int part_write_module(struct part_writer *part, const struct module_info *module)
{
	struct writer body = {};

	put_string(&body, module->name);
	put_string(&body, module->build_id);
	put64(&body, module->addr);
	put64(&body, module->size);
	put32(&body, module->nr_sections);
	for (size_t i = 0; i < module->nr_sections; i++) {
		put_string(&body, module->sections[i].name);
		put64(&body, module->sections[i].addr);
	}
	return append_body(part, CHUNK_MODULE, &body);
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

	if (scan_name(body, &module->name) || scan_name(body, &module->build_id))
		return -ENOMEM;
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
	int err = scan_module(chunk, &module);

	if (!err)
		err = store_module(chunk->recording->info, &module);
	free(module.sections);
	return err;
}

int part_write_fact(struct part_writer *part, const char *key, const char *value)
{
	return append_pair(part, CHUNK_FACT, key, value);
}

static int apply_fact(struct chunk *chunk)
{
	const char *key = scan_string(&chunk->body);

	return trace_info_set_fact(chunk->recording->info, key, scan_string(&chunk->body));
}

static void put_picoseconds(struct writer *out, double ns)
{
	put64(out, ns > 0 ? llround(ns * 1000) : 0);
}

int part_write_cost(struct part_writer *part, const struct tracer_cost *cost)
{
	struct writer body = {};

	put_picoseconds(&body, cost->inner_ns);
	put_picoseconds(&body, cost->outer_ns);
	put_picoseconds(&body, cost->error_ns);
	return append_body(part, CHUNK_COST, &body);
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

int part_write_stored_symbols(struct part_writer *part, const void *data, size_t len)
{
	return append_bytes(part, CHUNK_STORED_SYMBOLS, data, len);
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

int part_write_tasks(struct part_writer *part, const struct part_task *tasks, size_t count)
{
	struct writer body = {};

	for (size_t i = 0; i < count; i++) {
		put32(&body, tasks[i].pid);
		put32(&body, tasks[i].tgid);
		writer_bytes(&body, tasks[i].comm, strnlen(tasks[i].comm, TASK_COMM_SIZE - 1));
		writer_char(&body, '\0');
	}
	return append_body(part, CHUNK_TASKS, &body);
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

int part_write_watermark(struct part_writer *part, uint64_t time_ns)
{
	uint8_t body[8];

	store_uint(body, time_ns, sizeof(body), false);
	return append_bytes(part, CHUNK_WATERMARK, body, sizeof(body));
}

static int apply_watermark(struct chunk *chunk)
{
	chunk->recording->watermark = max(chunk->recording->watermark, scan_uint(&chunk->body, 8));
	return 0;
}

int part_write_stats(struct part_writer *part, enum part_stream stream, unsigned int cpu,
		     const char *text)
{
	struct chunk_header header = { CHUNK_STATS, stream, cpu };

	return part_writer_append(part, header, text, strlen(text));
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
	err = lane_get(chunk->recording, chunk->header->stream, chunk->header->cpu, chunk->offset,
		       &lane);
	if (!err)
		lane->stats = cpu_stats_parse(text);
	return err;
}

int part_write_sampling(struct part_writer *part, const struct sampling *sampling)
{
	struct writer body = {};

	sampling_encode(&body, sampling);
	return append_body(part, CHUNK_SAMPLING, &body);
}

static int apply_sampling(struct chunk *chunk)
{
	int err = sampling_decode(&chunk->body, &chunk->recording->info->sampling);

	if (err == -EBADMSG)
		return recording_invalid(chunk->recording, chunk->offset, "impossible counters");
	return err;
}

static int apply_samples_place(struct chunk *chunk)
{
	chunk->recording->samples_start = scan_uint(&chunk->body, 8);
	chunk->recording->samples_end = scan_uint(&chunk->body, 8);
	return 0;
}

int part_write_start(struct part_writer *part)
{
	return append_bytes(part, CHUNK_START, NULL, 0);
}

int part_write_pages(struct part_writer *part, enum part_stream stream, unsigned int cpu,
		     const void *pages, size_t len)
{
	return part_writer_append(part, (struct chunk_header){ CHUNK_PAGES, stream, cpu }, pages,
				  len);
}

int part_write_end(struct part_writer *part)
{
	return append_bytes(part, CHUNK_END, NULL, 0);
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
		[CHUNK_SAMPLING] = apply_sampling,
		[CHUNK_SAMPLES_PLACE] = apply_samples_place,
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

int part_write_symbols(struct part_writer *part, enum symbol_list kind, uint64_t since_ns,
		       const char *text, size_t len)
{
	struct writer body = {};

	put32(&body, kind);
	put64(&body, since_ns);
	writer_bytes(&body, text, len);
	return append_body(part, CHUNK_SYMBOLS, &body);
}

struct part_symbols part_symbols_scan(struct scanner *body)
{
	struct part_symbols symbols;

	symbols.kind = scan_uint(body, 4);
	symbols.since_ns = scan_uint(body, 8);
	return symbols;
}

int part_apply_symbols(struct recording *recording, char *body, size_t size, uint64_t offset)
{
	struct scanner in = { body, size };
	struct part_symbols symbols = part_symbols_scan(&in);

	if (!in.overrun)
		return kallsyms_add(&recording->names, symbols.kind, symbols.since_ns, in.data,
				    in.left, body);
	free(body);
	return recording_invalid(recording, offset, "a list of symbols without its header");
}

int part_mark_cut(struct recording *recording)
{
	for (unsigned int cpu = 0; cpu < recording->info->nr_cpus; cpu++) {
		struct lane *lane;
		int err = lane_get(recording, STREAM_GRAPH, cpu, recording->size, &lane);

		if (err)
			return err;
	}
	for (size_t i = 0; i < recording->nr_lanes; i++)
		recording->lanes[i]->cut = true;
	return 0;
}
