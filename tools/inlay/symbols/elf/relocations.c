// SPDX-License-Identifier: GPL-2.0-only
/* Reads a module's relocations, and finds them by address. */
#include "symbols/elf/relocations.h"

#include "symbols/elf/symtab.h"
#include "trace/rust.h"
#include "util/containers/array.h"

static int read_section(struct relocations *relocations, const struct image *image, Elf_Data *data,
			const struct section *patched)
{
	size_t names = 0;
	Elf_Data *symbols = symtab_data(image, &names);
	GElf_Rela raw;

	for (int i = 0; data && gelf_getrela(data, i, &raw); i++) {
		const struct section *home;
		struct relocation *relocation;
		GElf_Sym symbol;

		if (!gelf_getsym(symbols, GELF_R_SYM(raw.r_info), &symbol))
			return log_fail(-EBADMSG,
					"%s: its relocations are corrupt\ncopy or build it again",
					image->path);
		if (array_reserve(&relocations->items, &relocations->capacity,
				  relocations->count + 1))
			return -ENOMEM;
		relocation = &relocations->items[relocations->count++];
		relocation->address = patched->address + raw.r_offset;
		relocation->target = raw.r_addend;
		home = image_section(image, symbol.st_shndx);
		if (home)
			relocation->target += home->address + symbol.st_value;
		else
			relocation->import =
				rust_name(elf_strptr(image->elf, names, symbol.st_name) ?: "");
	}
	return 0;
}

static int order_by_address(const void *a, const void *b)
{
	return compare(((const struct relocation *)a)->address,
		       ((const struct relocation *)b)->address);
}

int relocations_read(struct relocations *relocations, const struct image *image)
{
	if (!image->is_module)
		return 0;
	/* eu-strip leaves them out of a debug file. */
	image = image->code ?: image;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		const struct section *patched;
		GElf_Shdr header;
		int err;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
			continue;
		patched = image_section(image, header.sh_info);
		if (!patched || !patched->is_loaded)
			continue;
		err = read_section(relocations, image, elf_getdata(section, NULL), patched);
		if (err)
			return err;
	}
	array_sort(relocations->items, relocations->count, sizeof(*relocations->items),
		   order_by_address);
	return 0;
}

void relocations_clear(struct relocations *relocations)
{
	free(relocations->items);
	*relocations = (struct relocations){};
}

const struct relocation *relocations_find(const struct relocations *relocations, uint64_t address)
{
	size_t below = 0;

	if (address)
		below = array_count_up_to(relocations->items, relocations->count, address,
					  address - 1);
	if (below == relocations->count || relocations->items[below].address != address)
		return NULL;
	return &relocations->items[below];
}
