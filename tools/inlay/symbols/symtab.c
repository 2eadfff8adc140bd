// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/symtab.h"

#include <fnmatch.h>
#include <string.h>

#include "util/array.h"
#include "util/hash.h"

struct symtab {
	const struct image *image;
	struct elf_symbol *symbols; /* by address; of aliases, the kernel's choice is first */
	size_t count;
	/* Hash chains by name. The links are indexes plus one. */
	uint32_t *buckets, *next;
	size_t nr_buckets;
};

/* What scripts/mksysmap and scripts/kallsyms.c drop, of what can lie in code. */
static bool is_dropped(const char *name, bool is_module)
{
	static const char *const patterns[] = {
		"__kvm_nvhe_$*", "__kvm_nvhe_.L*", "__pi_$*",	      "__pi_.L*",
		"__efistub_*",	 "__*Thunk_*",	   "__kcfi_typeid_*", "__kvm_nvhe___kcfi_typeid_*",
		"__*_veneer",
	};

	if (!name[0] || name[0] == '$' || (name[0] == '.' && name[1] == 'L') ||
	    (name[0] == 'L' && name[1] == '0'))
		return true;
	/* Half of all names start with __pfx_, so spare them the patterns. */
	if (is_module || name[0] != '_' || name[1] != '_' || strncmp(name, "__pfx_", 6) == 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	}
	return false;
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

/* A module's kallsyms names the first alias in the table. */
static int order_in_module(const void *left, const void *right)
{
	const struct elf_symbol *a = left, *b = right;

	return compare(a->address, b->address)	       ?:
		       compare(a->section, b->section) ?:
							 compare(a->index, b->index);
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
	return compare(strspn(a->name, "_"), strspn(b->name, "_")) ?: strcmp(a->name, b->name);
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
	size_t names = 0;
	Elf_Data *data = symtab_data(image, &names);
	GElf_Sym raw;

	for (int i = 0; data && gelf_getsym(data, i, &raw); i++) {
		const struct section *section = image_section(image, raw.st_shndx);

		if (section && strcmp(elf_strptr(image->elf, names, raw.st_name) ?: "", name) == 0)
			return address_of(image, &raw, section);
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

		if (symbol->section == next->section)
			symbol->distance = next->address - symbol->address ?: next->distance;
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
	return &symtab->buckets[hash_bytes(name, printed_length(name)) % symtab->nr_buckets];
}

static int index_names(struct symtab *symtab)
{
	symtab->nr_buckets = symtab->count + 1;
	symtab->buckets = calloc(symtab->nr_buckets, sizeof(*symtab->buckets));
	symtab->next = calloc(symtab->nr_buckets, sizeof(*symtab->next));
	if (!symtab->buckets || !symtab->next)
		return -ENOMEM;
	for (size_t link = symtab->count; link; link--) {
		uint32_t *bucket = bucket_of(symtab, symtab->symbols[link - 1].name);

		symtab->next[link - 1] = *bucket;
		*bucket = link;
	}
	return 0;
}

DEFINE_RELEASE(symtab_release, struct symtab *, symtab_free)

int symtab_new(const struct image *image, enum log_level level, struct symtab **ret)
{
	struct symtab *symtab __cleanup(symtab_release) = calloc(1, sizeof(*symtab));
	int err;

	if (!symtab)
		return -ENOMEM;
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
	err = index_names(symtab);
	if (err)
		return err;
	*ret = take(symtab);
	return 0;
}

void symtab_free(struct symtab *symtab)
{
	if (!symtab)
		return;
	free(symtab->symbols);
	free(symtab->buckets);
	free(symtab->next);
	free(symtab);
}

const struct elf_symbol *symtab_at(const struct symtab *symtab, uint64_t address)
{
	const struct elf_symbol *found = NULL;
	size_t low = 0, high = symtab->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symtab->symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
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
