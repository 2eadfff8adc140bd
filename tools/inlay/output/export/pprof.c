// SPDX-License-Identifier: GPL-2.0-only
/* A tree of stacks, in the format of proto/profile.proto in pprof's source. */
#include <errno.h>
#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

#include "output/export/export.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"
#include "util/text/protobuf.h"

/* The numbers of the fields, message by message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING_TABLE,
	PROFILE_COMMENT = 13,
	PROFILE_DEFAULT_SAMPLE_TYPE,

	VALUE_TYPE_TYPE = 1,
	VALUE_TYPE_UNIT,

	SAMPLE_LOCATION_ID = 1,
	SAMPLE_VALUE,
	SAMPLE_LABEL,

	LABEL_KEY = 1,
	LABEL_STR,

	LOCATION_ID = 1,
	LOCATION_MAPPING_ID,
	LOCATION_LINE = 4,

	LINE_FUNCTION_ID = 1,
	LINE_LINE,

	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_SYSTEM_NAME,
	FUNCTION_FILENAME,
	FUNCTION_LINE,

	MAPPING_ID = 1,
	MAPPING_FILENAME = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILENAMES,
	MAPPING_HAS_LINE_NUMBERS,
	MAPPING_HAS_INLINE_FRAMES,
};

/* The fields of a message may come in any order, so each item is written when first needed. */
struct pprof {
	const struct trace_info *info;
	struct writer profile; /* its error stands for any lack of memory */
	struct map strings, mappings, functions, locations; /* to their numbers */
	uint64_t *caller_ids; /* for each node, the location that called it; 0 until needed */
};

static void pprof_clear(struct pprof *pprof)
{
	writer_clear(&pprof->profile);
	map_clear(&pprof->strings);
	map_clear(&pprof->mappings);
	map_clear(&pprof->functions);
	map_clear(&pprof->locations);
	free(pprof->caller_ids);
}

/* Sets *@ret to the number of @key in @table, from 1 up. Returns whether it is new. */
static bool number(struct pprof *pprof, struct map *table, const void *key, uint64_t *ret)
{
	*ret = (uintptr_t)map_get(table, map_key(key), 0);
	if (*ret)
		return false;
	*ret = table->count + 1;
	if (!key || map_put(table, map_key(key), 0, (void *)(uintptr_t)*ret))
		pprof->profile.err = -ENOMEM;
	return !pprof->profile.err;
}

/* Strings must be UTF-8, and pprof prints them as they are. */
static uint64_t string_id(struct pprof *pprof, const char *text)
{
	struct writer escaped __cleanup(writer_clear) = {};
	uint64_t id = 0;

	if (text && number(pprof, &pprof->strings, intern(text), &id)) {
		escape_terminal(&escaped, text, strlen(text));
		protobuf_move(&pprof->profile, PROFILE_STRING_TABLE, &escaped);
	}
	return id;
}

static const char *build_id_of(const struct trace_info *info, const char *module)
{
	for (size_t i = 0; module && i < info->nr_modules; i++)
		if (info->modules[i].name == module)
			return info->modules[i].build_id;
	return module ? NULL : info->build_id;
}

static uint64_t mapping_id(struct pprof *pprof, const char *module)
{
	struct writer mapping __cleanup(writer_clear) = {};
	const char *name = module ?: intern("vmlinux");
	uint64_t id;

	if (!number(pprof, &pprof->mappings, name, &id))
		return id;
	protobuf_uint(&mapping, MAPPING_ID, id);
	protobuf_uint(&mapping, MAPPING_FILENAME, string_id(pprof, name));
	protobuf_uint(&mapping, MAPPING_BUILD_ID,
		      string_id(pprof, build_id_of(pprof->info, module)));
	/* There are no addresses, so pprof must not try to resolve any. */
	for (int field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
		protobuf_uint(&mapping, field, true);
	protobuf_move(&pprof->profile, PROFILE_MAPPING, &mapping);
	return id;
}

static uint64_t function_id(struct pprof *pprof, const struct function *function)
{
	struct writer message __cleanup(writer_clear) = {};
	uint64_t id;

	if (!number(pprof, &pprof->functions, function, &id))
		return id;
	protobuf_uint(&message, FUNCTION_ID, id);
	protobuf_uint(&message, FUNCTION_NAME, string_id(pprof, function->name));
	protobuf_uint(&message, FUNCTION_SYSTEM_NAME, string_id(pprof, function->name));
	protobuf_uint(&message, FUNCTION_FILENAME, string_id(pprof, function->file));
	protobuf_uint(&message, FUNCTION_LINE, function->line);
	protobuf_move(&pprof->profile, PROFILE_FUNCTION, &message);
	return id;
}

/* A line has no file of its own, so one that lies outside its function's is left out. */
static unsigned int calling_line(const struct tree_node *callee)
{
	return callee->called_at.file == callee->parent->function->file ? callee->called_at.line :
									  0;
}

static uint64_t location_id(struct pprof *pprof, const struct tree_node *node, unsigned int line)
{
	struct writer location __cleanup(writer_clear) = {}, part __cleanup(writer_clear) = {};
	const struct tree_node *host = tree_host(node);
	uint64_t id;

	protobuf_uint(&location, LOCATION_MAPPING_ID, mapping_id(pprof, host->function->module));
	for (; node != host->parent; node = node->parent) {
		protobuf_uint(&part, LINE_FUNCTION_ID, function_id(pprof, node->function));
		protobuf_uint(&part, LINE_LINE, line);
		protobuf_move(&location, LOCATION_LINE, &part);
		line = calling_line(node);
	}
	if (number(pprof, &pprof->locations, intern_bytes(location.data, location.len), &id)) {
		protobuf_uint(&location, LOCATION_ID, id);
		protobuf_move(&pprof->profile, PROFILE_LOCATION, &location);
	}
	return id;
}

static uint64_t caller_id(struct pprof *pprof, const struct tree_node *callee)
{
	uint64_t *id = &pprof->caller_ids[callee->id];

	if (!*id)
		*id = location_id(pprof, callee->parent, calling_line(callee));
	return *id;
}

static void write_sample(struct pprof *pprof, const struct tree *tree, const struct tree_node *node)
{
	static const char *const label_keys[] = {
		[ROOT_COMM] = "comm",
		[ROOT_TASK] = "task",
		[ROOT_CPU] = "cpu",
	};
	struct writer sample __cleanup(writer_clear) = {}, part __cleanup(writer_clear) = {};
	const struct tree_node *frame = tree_host(node);

	protobuf_varint(&part, location_id(pprof, node, node->function->line));
	for (; tree_is_frame(frame->parent); frame = tree_host(frame->parent))
		protobuf_varint(&part, caller_id(pprof, frame));
	protobuf_move(&sample, SAMPLE_LOCATION_ID, &part);

	for_each_metric(m, &tree->metrics)
		protobuf_varint(&part, node->values[m].self);
	protobuf_move(&sample, SAMPLE_VALUE, &part);

	if (frame->parent->root_of) {
		protobuf_uint(&part, LABEL_KEY, string_id(pprof, label_keys[tree->config.root]));
		protobuf_uint(&part, LABEL_STR, string_id(pprof, frame->parent->function->name));
		protobuf_move(&sample, SAMPLE_LABEL, &part);
	}
	protobuf_move(&pprof->profile, PROFILE_SAMPLE, &sample);
}

static void write_header(struct pprof *pprof, const struct tree *tree, const struct strlist *notes)
{
	struct writer part __cleanup(writer_clear) = {};

	/* String 0 must be empty, and the first mapping is the main program. */
	protobuf_move(&pprof->profile, PROFILE_STRING_TABLE, &part);
	mapping_id(pprof, NULL);

	for_each_metric(m, &tree->metrics) {
		const struct metric *metric = &tree->metrics.items[m];

		protobuf_uint(&part, VALUE_TYPE_TYPE, string_id(pprof, metric->name));
		protobuf_uint(&part, VALUE_TYPE_UNIT,
			      string_id(pprof, metric->unit == UNIT_NS ? "nanoseconds" : "count"));
		protobuf_move(&pprof->profile, PROFILE_SAMPLE_TYPE, &part);
	}
	protobuf_uint(&pprof->profile, PROFILE_DEFAULT_SAMPLE_TYPE,
		      string_id(pprof, tree_weight_metric(tree)->name));
	for (size_t i = 0; i < notes->count; i++)
		protobuf_uint(&pprof->profile, PROFILE_COMMENT, string_id(pprof, notes->items[i]));
}

#ifdef HAVE_ZLIB
static int write_packed(struct writer *out, const struct writer *profile)
{
	enum {
		GZIP_WRAPPER = 16,
		MEMORY_LEVEL = 8,
		CHUNK = 1 << 16
	};
	z_stream stream = { .next_in = (Bytef *)profile->data };
	size_t left = profile->len;
	int status = Z_OK;

	if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		return -ENOMEM;
	while (status == Z_OK && (stream.next_out = (Bytef *)writer_reserve(out, CHUNK))) {
		uInt offered = min(left, (size_t)CHUNK);

		stream.avail_in = offered;
		stream.avail_out = CHUNK;
		status = deflate(&stream, offered == left ? Z_FINISH : Z_NO_FLUSH);
		left -= offered - stream.avail_in;
		out->len += CHUNK - stream.avail_out;
	}
	deflateEnd(&stream);
	return out->err || status == Z_STREAM_END ? out->err : -ENOMEM;
}
#else
static int write_packed(struct writer *out, const struct writer *profile)
{
	writer_bytes(out, profile->data, profile->len);
	return out->err;
}
#endif

int pprof_write(struct writer *out, const struct tree *tree, const struct export_about *about)
{
	struct pprof pprof __cleanup(pprof_clear) = {
		.info = about->info,
		.caller_ids = calloc(tree->nr_nodes, sizeof(*pprof.caller_ids)),
	};

	if (!pprof.caller_ids)
		return -ENOMEM;
	write_header(&pprof, tree, &about->notes);
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		if (tree_has_self(tree, tree->nodes[i]))
			write_sample(&pprof, tree, tree->nodes[i]);
	}
	if (pprof.profile.err)
		return pprof.profile.err;
	return write_packed(out, &pprof.profile);
}
