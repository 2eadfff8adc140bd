// SPDX-License-Identifier: GPL-2.0-only
#include "format/dat/inlay_option.h"

#include "format/part/chunks.h"

void inlay_option_begin(struct writer *option)
{
	uint8_t signature[PART_SIGNATURE_SIZE];

	part_signature_encode(PART_FIRST_VERSION, signature);
	writer_bytes(option, signature, sizeof(signature));
}

void inlay_option_add(struct writer *option, struct chunk_header header, const void *body)
{
	uint8_t bytes[CHUNK_HEADER_SIZE];

	chunk_header_encode(&header, bytes);
	writer_bytes(option, bytes, sizeof(bytes));
	writer_bytes(option, body, header.size);
}

/* trace-cmd stops at a line without a type, and wants a tab before the module. */
static void add_patch_sites(struct writer *kallsyms, char *rest)
{
	char *line, addr[17], name[512], module[64];

	while ((line = strsep(&rest, "\n"))) {
		int count = sscanf(line, "%16s %511s [%63[^]]", addr, name, module);

		if (count >= 2 && name[1])
			writer_printf(kallsyms, count == 2 ? "%s t %s\n" : "%s t %s\t[%s]\n", addr,
				      name, module);
	}
}

/* trace-cmd gets every name. inlay goes by its own chunks, which say how far each list is good. */
void inlay_option_add_symbols(struct writer *option, struct writer *kallsyms,
			      const struct chunk_header *header, char *body)
{
	struct scanner in = { body, header->size };
	struct part_symbols symbols = part_symbols_scan(&in);
	uint8_t slice[28];

	if (symbols.kind != SYMBOLS_COMPLETE) {
		inlay_option_add(option, *header, body);
		add_patch_sites(kallsyms, body + header->size - in.left);
		return;
	}
	store_uint(slice, symbols.kind, 4, false);
	store_uint(slice + 4, symbols.since_ns, 8, false);
	store_uint(slice + 12, kallsyms->len, 8, false);
	store_uint(slice + 20, in.left, 8, false);
	inlay_option_add(option,
			 (struct chunk_header){ CHUNK_SYMBOLS_SLICE, .size = sizeof(slice) },
			 slice);
	writer_bytes(kallsyms, in.data, in.left);
	if (in.left && in.data[in.left - 1] != '\n')
		writer_char(kallsyms, '\n');
}

static int apply_slice(struct dat_file *file, struct scanner body, uint64_t offset)
{
	struct part_symbols symbols = part_symbols_scan(&body);
	uint64_t start = scan_uint(&body, 8);
	uint64_t len = scan_uint(&body, 8);

	if (body.overrun || !file->kallsyms || start > file->kallsyms_size ||
	    len > file->kallsyms_size - start)
		return recording_invalid(file->recording, offset, "symbols outside the kallsyms");
	return kallsyms_add(&file->recording->names, symbols.kind, symbols.since_ns,
			    file->kallsyms + start, len, NULL);
}

static int apply_chunk(struct dat_file *file, const struct chunk_header *header, const char *body,
		       uint64_t offset)
{
	char *copy;

	if (header->type == CHUNK_SYMBOLS_SLICE)
		return apply_slice(file, (struct scanner){ body, header->size }, offset);
	if (header->type != CHUNK_SYMBOLS)
		return part_apply_chunk(file->recording, header, body, offset);
	copy = malloc(header->size + 1);
	if (!copy)
		return -ENOMEM;
	return part_apply_symbols(file->recording, memcpy(copy, body, header->size), header->size,
				  offset);
}

int inlay_option_apply(struct dat_file *file)
{
	struct scanner in = { file->inlay_option, file->inlay_option_size };
	int err = part_check_version(file->recording, scan_bytes(&in, PART_SIGNATURE_SIZE));
	bool ended = false;

	while (!err && in.left) {
		uint64_t offset = file->inlay_option_offset + file->inlay_option_size - in.left;
		const uint8_t *bytes = (const uint8_t *)scan_bytes(&in, CHUNK_HEADER_SIZE);
		struct chunk_header header;

		if (!bytes || !chunk_header_decode(bytes, &header) || header.size > in.left)
			return recording_invalid(file->recording, offset, "no chunk starts here");
		ended |= header.type == CHUNK_END;
		err = apply_chunk(file, &header, scan_bytes(&in, header.size), offset);
	}
	free(take(file->inlay_option));
	return err || ended ? err : part_mark_cut(file->recording);
}
