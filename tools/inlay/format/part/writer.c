// SPDX-License-Identifier: GPL-2.0-only
#include "format/part/writer.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "format/bytes.h"
#include "util/io/file.h"

struct part_writer {
	int fd;
	pthread_mutex_t lock; /* held for a whole chunk, so that the file never has a hole */
	_Atomic uint64_t size;
	int broken; /* a failed chunk could not be taken back */
};

static void put32(struct writer *out, uint32_t value)
{
	put_uint(out, value, 4, false);
}

static void put64(struct writer *out, uint64_t value)
{
	put_uint(out, value, 8, false);
}

int part_writer_new(int fd, struct part_writer **ret)
{
	char signature[PART_SIGNATURE_SIZE] = PART_MAGIC;

	store_uint(signature + PART_MAGIC_SIZE, PART_VERSION, 4, false);
	return file_write_all(fd, signature, sizeof(signature)) ?: part_writer_resume(fd, ret);
}

int part_writer_resume(int fd, struct part_writer **ret)
{
	off_t size = lseek(fd, 0, SEEK_END);
	struct part_writer *part;

	if (size < 0)
		return -errno;
	part = calloc(1, sizeof(*part));
	if (!part)
		return -ENOMEM;
	part->fd = fd;
	part->size = size;
	pthread_mutex_init(&part->lock, NULL);
	*ret = part;
	return 0;
}

void part_writer_free(struct part_writer *part)
{
	if (!part)
		return;
	pthread_mutex_destroy(&part->lock);
	free(part);
}

uint64_t part_writer_size(const struct part_writer *part)
{
	return part->size;
}

static int append(struct part_writer *part, struct chunk_header header, const void *data,
		  size_t len)
{
	uint8_t bytes[CHUNK_HEADER_SIZE];
	int err;

	if (len > UINT32_MAX)
		return -EFBIG;
	header.size = len;
	chunk_header_encode(&header, bytes);

	pthread_mutex_lock(&part->lock);
	err = part->broken ?: file_write_all(part->fd, bytes, sizeof(bytes));
	if (!err)
		err = file_write_all(part->fd, data, len);

	if (!err)
		part->size += sizeof(bytes) + len;
	else if (ftruncate(part->fd, part->size) || lseek(part->fd, part->size, SEEK_SET) < 0)
		part->broken = err;
	pthread_mutex_unlock(&part->lock);
	return err;
}

static int append_bytes(struct part_writer *part, enum chunk_type type, const void *data,
			size_t len)
{
	return append(part, (struct chunk_header){ .type = type }, data, len);
}

/* Clears @body. */
static int append_body(struct part_writer *part, enum chunk_type type, struct writer *body)
{
	int err = body->err ?: append_bytes(part, type, body->data, body->len);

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

int part_write_format(struct part_writer *part, const char *system, const char *format)
{
	return append_pair(part, CHUNK_FORMAT, system, format);
}

int part_write_printk_formats(struct part_writer *part, const char *text)
{
	return append_bytes(part, CHUNK_PRINTK_FORMATS, text, strlen(text));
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

static uint32_t kernel_flags(const struct trace_info *info)
{
	return (info->call_sites == CALL_SITES_RETADDR ? KERNEL_RETADDR : 0) |
	       (info->call_sites == CALL_SITES_FUNCTION ? KERNEL_FUNCTION_STREAM : 0) |
	       (info->content & TRACE_HAS_SWITCHES ? KERNEL_SWITCHES : 0) |
	       (info->content & TRACE_HAS_ARGS ? KERNEL_ARGS : 0) |
	       (info->content & TRACE_NO_SLEEP_TIME ? KERNEL_NO_SLEEP_TIME : 0) |
	       (info->content & TRACE_FILTERED ? KERNEL_FILTERED : 0);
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

int part_write_fact(struct part_writer *part, const char *key, const char *value)
{
	return append_pair(part, CHUNK_FACT, key, value);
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

int part_write_stored_symbols(struct part_writer *part, const void *data, size_t len)
{
	return append_bytes(part, CHUNK_STORED_SYMBOLS, data, len);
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

int part_write_start(struct part_writer *part)
{
	return append_bytes(part, CHUNK_START, NULL, 0);
}

int part_write_pages(struct part_writer *part, enum part_stream stream, unsigned int cpu,
		     const void *pages, size_t len)
{
	return append(part, (struct chunk_header){ CHUNK_PAGES, stream, cpu }, pages, len);
}

int part_write_watermark(struct part_writer *part, uint64_t time_ns)
{
	uint8_t body[8];

	store_uint(body, time_ns, sizeof(body), false);
	return append_bytes(part, CHUNK_WATERMARK, body, sizeof(body));
}

int part_write_stats(struct part_writer *part, enum part_stream stream, unsigned int cpu,
		     const char *text)
{
	struct chunk_header header = { CHUNK_STATS, stream, cpu };

	return append(part, header, text, strlen(text));
}

int part_write_end(struct part_writer *part)
{
	return append_bytes(part, CHUNK_END, NULL, 0);
}
