/* SPDX-License-Identifier: GPL-2.0-only */
/* An ELF file with DWARF: vmlinux, or a module whose sections have been given addresses. */
#ifndef INLAY_SYMBOLS_ELF_IMAGE_H
#define INLAY_SYMBOLS_ELF_IMAGE_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>

#include "util/log.h"

struct image {
	const char *path; /* interned, like the other strings */
	const char *build_id; /* in hex; NULL if it has none */
	unsigned int machine; /* EM_X86_64, EM_AARCH64, ... */
	bool is_module;
	Elf *elf;
	Dwarf *dwarf; /* NULL until image_load() */

	struct image *code; /* where the loaded sections' bytes are from, if not from here */

	/* Private. */
	int fd;
	Dwfl *dwfl;
	struct section *sections;
	size_t nr_sections;
};

struct section {
	const char *name;
	uint64_t address, size, alignment;
	const uint8_t *bytes; /* NULL if the file lacks them, as a separate debug file does */
	bool is_loaded, is_code;
};

/*
 * Checks that @path is a whole ELF file with symbols and DWARF that can be read. If not, says why
 * at @level, so that a search can try files quietly.
 */
int image_open(const char *path, enum log_level level, struct image **ret);
/* The same for a file that is to lend its code, which may also be a bzImage. It needs no DWARF. */
int image_open_code(const char *path, enum log_level level, struct image **ret);
void image_free(struct image *image);
DEFINE_RELEASE(image_release, struct image *, image_free)

/* Opens the DWARF, and lays out a module. The addresses of sections hold only after this. */
int image_load(struct image *image, enum log_level level);

/* Whether it is a separate debug file, and has not been lent any code. */
bool image_lacks_code(const struct image *image);
/*
 * Fills in the sections that the loaded @image lacks from @code, which it takes if that is the
 * same build with the same sections. Their relocations are then those of image->code.
 */
bool image_borrow_code(struct image *image, struct image *code);

/* Each returns NULL if there is no such section. The last two see only loaded ones. */
const struct section *image_section(const struct image *image, size_t index);
const struct section *image_section_named(const struct image *image, const char *name);
const struct section *image_section_at(const struct image *image, uint64_t address);
/* Any section by its name, also one of debug info; or NULL. */
Elf_Scn *image_elf_section(const struct image *image, const char *name);

/* NULL unless the file holds all @size bytes. A module's are not relocated. */
const uint8_t *image_bytes(const struct image *image, uint64_t address, uint64_t size);

/* The name in a module's .modinfo, and the release in vmlinux's banner. Interned, or NULL. */
const char *image_module_name(const struct image *image);
const char *image_release_name(const struct image *image);

#endif
