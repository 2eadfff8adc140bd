// SPDX-License-Identifier: GPL-2.0-only
/* Formats build IDs, and finds one among ELF notes. */
#include "symbols/elf/build_id.h"

#include <elf.h>

#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/io/writer.h"

const char *build_id_format(const void *bytes, size_t size)
{
	struct writer hex __cleanup(writer_clear) = {};

	for (size_t i = 0; i < size; i++)
		writer_printf(&hex, "%02x", ((const uint8_t *)bytes)[i]);
	return writer_string(&hex) ? intern(hex.data) : NULL;
}

static uint64_t padded(uint64_t size)
{
	return (size + 3) & ~3ULL;
}

const char *build_id_from_notes(const char *path)
{
	char *notes __cleanup(memory_release) = NULL;
	int64_t size = file_read_all(path, &notes);
	Elf64_Nhdr note;

	for (int64_t at = 0; at + (int64_t)sizeof(note) <= size;) {
		int64_t name = at + sizeof(note), content;

		memcpy(&note, notes + at, sizeof(note));
		content = name + padded(note.n_namesz);
		if (content + note.n_descsz > size)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    memcmp(notes + name, ELF_NOTE_GNU, note.n_namesz) == 0 && note.n_descsz)
			return build_id_format(notes + content, note.n_descsz);
		at = content + padded(note.n_descsz);
	}
	return NULL;
}
