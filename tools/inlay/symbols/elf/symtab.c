// SPDX-License-Identifier: GPL-2.0-only
/* Reads the symbol table, and drops and orders symbols as the kernel's build does. */
#include "symbols/elf/symtab.h"

#include <fnmatch.h>
#include <string.h>

#include "trace/rust.h"
#include "util/containers/array.h"
#include "util/containers/hash.h"
#include "util/text/prefix.h"

/* What scripts/mksysmap and scripts/kallsyms.c drop, of what can lie in code. */
static bool is_dropped(const char *name, bool is_module)
{
	if (!name[0] || name[0] == '$' || starts_with(name, ".L") || starts_with(name, "L0"))
		return true;
	if (is_module || !starts_with(name, "__") || starts_with(name, "__pfx_"))
		return false;
	/* These prefixes are put on all symbols of an object file. */
	if (starts_with(name, "__pi_"))
		return is_dropped(name + strlen("__pi_"), false);
	if (starts_with(name, "__kvm_nvhe_"))
		return is_dropped(name + strlen("__kvm_nvhe_"), false);
	return starts_with(name, "__efistub_") || starts_with(name, "__kcfi_typeid_") ||
	       strstr(name, "Thunk_") || strcmp(strrchr(name, '_'), "_veneer") == 0;
}

static bool is_linker_boundary(const char *name)
{
	static const char *const patterns[] = {
		"__start_*", "__stop_*", "__end_*", "__*_start", "__*_end",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	}
	return false;
}

/* As compare_symbols() in scripts/kallsyms.c, whose input nm has sorted by name. */
static int order_in_vmlinux(const void *left, const void *right)
{
	const struct elf_symbol *a = left, *b = right;

	if (a->address != b->address)
		return compare(a->address, b->address);
	if ((a->binding == STB_WEAK) != (b->binding == STB_WEAK))
		return a->binding == STB_WEAK ? 1 : -1;
	if (is_linker_boundary(a->name) != is_linker_boundary(b->name))
		return is_linker_boundary(a->name) ? 1 : -1;
	if (strspn(a->name, "_") != strspn(b->name, "_"))
		return compare(strspn(a->name, "_"), strspn(b->name, "_"));
	return strcmp(a->name, b->name);
}

/* Of aliases in a module, kallsyms names the one that comes first in the table. */
static int order_in_module(const void *left, const void *right)
{
	const struct elf_symbol *a = left, *b = right;

	if (a->address != b->address)
		return compare(a->address, b->address);
	return compare(a->index, b->index);
}

bool elf_symbol_is_cold(const struct elf_symbol *symbol)
{
	const char *suffix = strstr(symbol->name, ".cold");

	return suffix && (suffix[5] == '\0' || suffix[5] == '.');
}

Elf_Data *symtab_data(const struct image *image, size_t *names)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
			*names = header.sh_link;
			return elf_getdata(section, NULL);
		}
	}
	return NULL;
}

static uint64_t address_of(const struct image *image, const GElf_Sym *symbol,
			   const struct section *section)
{
	return symbol->st_value + (image->is_module ? section->address : 0);
}

uint64_t symtab_search(const struct image *image, const char *name)
{
	size_t names = 0, size = strlen(name) + 1;
	Elf_Data *data = symtab_data(image, &names);
	const Elf_Data *strings = data ? elf_getdata(elf_getscn(image->elf, names), NULL) : NULL;
	GElf_Sym raw;

	if (!strings || !strings->d_buf || strings->d_size < size)
		return 0;
	/* Global symbols come last. */
	for (size_t i = data->d_size / gelf_fsize(image->elf, ELF_T_SYM, 1, EV_CURRENT); i--;) {
		if (gelf_getsym(data, i, &raw) && raw.st_name <= strings->d_size - size &&
		    memcmp((const char *)strings->d_buf + raw.st_name, name, size) == 0 &&
		    image_section(image, raw.st_shndx))
			return address_of(image, &raw, image_section(image, raw.st_shndx));
	}
	return 0;
}

static int collect(struct symtab *symtab)
{
	const struct image *image = symtab->image;
	size_t names = 0, capacity = 0;
	Elf_Data *data = symtab_data(image, &names);
	GElf_Sym raw;

	for (int i = 0; data && gelf_getsym(data, i, &raw); i++) {
		const struct section *section = image_section(image, raw.st_shndx);
		const char *name;

		if (!section || !section->is_code || GELF_ST_TYPE(raw.st_info) == STT_SECTION)
			continue;
		name = elf_strptr(image->elf, names, raw.st_name);
		if (!name)
			return -EBADMSG;
		if (is_dropped(name, image->is_module))
			continue;
		if (array_reserve(&symtab->symbols, &capacity, symtab->count + 1))
			return -ENOMEM;
		symtab->symbols[symtab->count++] = (struct elf_symbol){
			.address = address_of(image, &raw, section),
			.name = name,
			.size = raw.st_size,
			.index = i,
			.section = raw.st_shndx,
			.type = GELF_ST_TYPE(raw.st_info),
			.binding = GELF_ST_BIND(raw.st_info),
		};
	}
	return symtab->count || image->is_module ? 0 : -EBADMSG;
}

static void measure_distances(struct symtab *symtab)
{
	for (size_t i = symtab->count; i > 1; i--) {
		const struct elf_symbol *next = &symtab->symbols[i - 1];
		struct elf_symbol *symbol = &symtab->symbols[i - 2];

		/* An alias reaches as far as the symbol after it. */
		if (symbol->section == next->section)
			symbol->distance = (next->address - symbol->address) ?: next->distance;
	}
}

/* Some kernels print a static function that LTO renamed without its ".llvm.N". */
static size_t printed_length(const char *name)
{
	const char *suffix = strstr(name, ".llvm.");

	return suffix ? (size_t)(suffix - name) : strlen(name);
}

static uint32_t *bucket_of(const struct symtab *symtab, const char *name)
{
	return &symtab->buckets[hash_bytes(name, printed_length(name)) % (symtab->count + 1)];
}

static int index_names(struct symtab *symtab)
{
	symtab->buckets = calloc(symtab->count + 1, sizeof(*symtab->buckets));
	symtab->next = calloc(symtab->count + 1, sizeof(*symtab->next));
	if (!symtab->buckets || !symtab->next)
		return -ENOMEM;
	for (size_t link = symtab->count; link; link--) {
		uint32_t *bucket = bucket_of(symtab, symtab->symbols[link - 1].name);

		symtab->next[link - 1] = *bucket;
		*bucket = link;
	}
	return 0;
}

int symtab_read(struct symtab *symtab, const struct image *image, enum log_level level)
{
	int err;

	symtab->image = image;
	err = collect(symtab);
	if (err == -EBADMSG)
		log_message(level, "%s: its symbol table is corrupt\ncopy or build it again",
			    image->path);
	if (err)
		return err;

	array_sort(symtab->symbols, symtab->count, sizeof(*symtab->symbols),
		   image->is_module ? order_in_module : order_in_vmlinux);
	measure_distances(symtab);
	/* Only now, as the kernel chooses among aliases by their mangled names. */
	for (size_t i = 0; i < symtab->count; i++)
		symtab->symbols[i].name = rust_name(symtab->symbols[i].name);
	return index_names(symtab);
}

void symtab_clear(struct symtab *symtab)
{
	free(symtab->symbols);
	free(symtab->buckets);
	free(symtab->next);
}

const struct elf_symbol *symtab_at(const struct symtab *symtab, uint64_t address)
{
	const struct elf_symbol *found = NULL;
	size_t low = array_count_up_to(symtab->symbols, symtab->count, address, address);

	/* A symbol at the very end of one section has the address of the next section. */
	for (size_t i = low;
	     i && symtab->symbols[i - 1].address == symtab->symbols[low - 1].address; i--) {
		const struct elf_symbol *alias = &symtab->symbols[i - 1];
		const struct section *section = image_section(symtab->image, alias->section);

		if (address - section->address < section->size)
			found = alias;
	}
	return found;
}

const struct elf_symbol *symtab_named(const struct symtab *symtab, const char *name,
				      const struct elf_symbol *previous)
{
	uint32_t link = previous ? symtab->next[previous - symtab->symbols] :
				   *bucket_of(symtab, name);
	size_t len = strlen(name);

	for (; link; link = symtab->next[link - 1]) {
		const struct elf_symbol *symbol = &symtab->symbols[link - 1];

		if (strncmp(symbol->name, name, len) == 0 &&
		    (!symbol->name[len] || printed_length(symbol->name) == len))
			return symbol;
	}
	return NULL;
}
