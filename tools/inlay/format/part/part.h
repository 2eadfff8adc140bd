/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The .part format, which Documentation/formats.rst describes: a signature, then chunks. inlay's
 * option in a trace.dat is the same, without pages. The numbers here are stored: never change one.
 */
#ifndef INLAY_FORMAT_PART_PART_H
#define INLAY_FORMAT_PART_PART_H

#include "format/bytes.h"

#define PART_MAGIC "\x89inlay.part\n"
#define PART_MAGIC_SIZE 12
#define PART_VERSION 2
/* It differs only in its pages, so the option in a trace.dat is still of this version. */
#define PART_FIRST_VERSION 1
/* The magic, then the version. */
#define PART_SIGNATURE_SIZE 16

/* With the NUL, as in the kernel. */
#define TASK_COMM_SIZE 16

enum part_stream {
	STREAM_GRAPH = 0, /* function_graph, and all trace events */
	STREAM_FUNCTION = 1, /* the function tracer that runs beside it */
	NR_STREAMS
};

enum symbol_list {
	/* Lines of /proc/kallsyms, with true addresses and none left out. */
	SYMBOLS_COMPLETE = 0,
	/*
	 * Lines of available_filter_functions_addrs or of kallsyms that name one address each, and
	 * say nothing of those in between.
	 */
	SYMBOLS_EXACT = 1,
};

/* A reader skips a type that it does not know. */
enum chunk_type {
	CHUNK_LAYOUT = 1,
	CHUNK_FORMAT = 2,
	CHUNK_PRINTK_FORMATS = 3,
	CHUNK_SYMBOLS = 4,
	CHUNK_KERNEL = 5,
	CHUNK_MODULE = 6,
	CHUNK_FACT = 7,
	CHUNK_COST = 8,
	CHUNK_STORED_SYMBOLS = 9,
	CHUNK_TASKS = 10,
	CHUNK_START = 11,
	CHUNK_PAGES = 12,
	CHUNK_WATERMARK = 13,
	CHUNK_STATS = 14,
	CHUNK_END = 15,
	CHUNK_SYMBOLS_SLICE = 16, /* in a trace.dat: CHUNK_SYMBOLS, with its text in the kallsyms */
	CHUNK_SAMPLING = 24,
	CHUNK_SAMPLES = 25,
	CHUNK_SAMPLES_PLACE = 26, /* in a trace.dat: where its side chunks lie */
	CHUNK_SPIKE = 27,
};

/* Side chunks are read apart from the events, and may be large. A trace.dat has them at its end. */
static inline bool chunk_is_side(enum chunk_type type)
{
	return type == CHUNK_SAMPLES || type == CHUNK_SPIKE;
}

#define CHUNK_HEADER_SIZE 16

struct chunk_header {
	uint16_t type; /* enum chunk_type */
	uint16_t stream; /* enum part_stream; like the CPU, 0 but for pages and stats */
	uint32_t cpu;
	uint32_t size; /* of what follows the header */
};

void part_signature_encode(uint32_t version, uint8_t bytes[PART_SIGNATURE_SIZE]);
uint32_t part_signature_version(const void *signature);

void chunk_header_encode(const struct chunk_header *header, uint8_t bytes[CHUNK_HEADER_SIZE]);
/* False if the check word does not fit, as in the zeros that a crash can leave at the end. */
bool chunk_header_decode(const uint8_t bytes[CHUNK_HEADER_SIZE], struct chunk_header *ret);

#endif
