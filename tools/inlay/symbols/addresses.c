// SPDX-License-Identifier: GPL-2.0-only
/* Works out where the kernel and its modules were loaded. */
#include "symbols/addresses.h"

#include <string.h>

#include "trace/facts.h"
#include "util/text/prefix.h"

#define MIN_PAGE_SIZE 4096
/* A patch site follows at most a landing pad and, on arm64, one more instruction. */
#define MAX_HOOK_OFFSET 8

/* Takes the offset from where the function @name was at run time. */
static void anchor_at(struct kernel *kernel, const char *name, uint64_t addr)
{
	const struct symtab *symtab = &kernel->vmlinux->symtab;
	const struct elf_symbol *symbol = symtab_named(symtab, name, NULL);

	if (addr && symbol && !symtab_named(symtab, name, symbol)) {
		kernel->slide = addr - symbol->address;
		kernel->has_slide = true;
	}
}

static bool know_slide(struct kernel *kernel)
{
	const struct trace_info *info = kernel->info;
	const char *anchor, *space;
	char name[256];

	if (kernel->has_slide || !kernel->vmlinux)
		return kernel->has_slide;
	anchor_at(kernel, "_stext", info->stext);
	anchor = kernel->has_slide ? NULL : trace_info_fact(info, FACT_ANCHOR);
	space = anchor ? strchr(anchor, ' ') : NULL;
	if (space) {
		snprintf(name, sizeof(name), "%.*s", (int)(space - anchor), anchor);
		anchor_at(kernel, name, strtoull(space, NULL, 16));
	}
	return kernel->has_slide;
}

void addresses_learn(struct kernel *kernel, uint64_t addr, uint64_t address)
{
	if (know_slide(kernel))
		return;
	kernel->slide = addr - address;
	kernel->has_slide = true;
}

/*
 * The kernel puts a module's code sections one after another from the start of a page, and those
 * of __init code from the start of another (layout_sections() in kernel/module/main.c). This walks
 * the sections of one of the two regions. Start with all but the first two fields zero.
 */
struct section_walk {
	const struct image *image;
	bool is_init;
	size_t index;
	const struct section *section;
	uint64_t offset; /* of the section, in the region */
};

static bool is_init(const struct section *section)
{
	return starts_with(section->name, ".init");
}

static bool walk_next(struct section_walk *walk)
{
	const struct section *section;

	if (walk->section)
		walk->offset += walk->section->size;
	while ((section = image_section(walk->image, ++walk->index))) {
		uint64_t alignment = section->alignment ?: 1;

		if (is_init(section) != walk->is_init)
			continue;
		/* These get their sizes when the module is loaded. */
		if (strstr(section->name, ".plt") || strstr(section->name, ".ftrace_trampoline"))
			return false;
		if (!section->is_code)
			continue;
		walk->section = section;
		walk->offset = (walk->offset + alignment - 1) / alignment * alignment;
		return true;
	}
	return false;
}

/* Takes @walk to the section of @symbol. False unless @hook can be that function's patch site. */
static bool find_region(struct section_walk *walk, const struct elf_symbol *symbol, uint64_t hook,
			uint64_t *ret)
{
	while (walk_next(walk)) {
		if (walk->index == symbol->section) {
			uint64_t start = hook -
					 (walk->offset + symbol->address - walk->section->address);

			*ret = start - start % MIN_PAGE_SIZE;
			return start - *ret <= MAX_HOOK_OFFSET;
		}
	}
	return false;
}

/* The file tells where in its page a function starts, and its patch site which page that is. */
static uint64_t translate_by(const struct image *image, const struct elf_symbol *symbol,
			     uint64_t hook, uint64_t addr)
{
	struct section_walk walk = { image, is_init(image_section(image, symbol->section)) };
	uint64_t region;

	if (!find_region(&walk, symbol, hook, &region))
		return 0;
	/* Only with the code at hand can the caller check what was found in a later section. */
	do {
		if (addr - region - walk.offset < walk.section->size)
			return walk.section->address + (addr - region - walk.offset);
	} while (walk.section->bytes && walk_next(&walk));
	return 0;
}

uint64_t addresses_translate_by_hook(const struct object *object, const struct func_ref *hook,
				     uint64_t addr)
{
	const struct elf_symbol *symbol = NULL;
	uint64_t found = 0;

	while ((symbol = symtab_named(&object->symtab, hook->name, symbol))) {
		uint64_t address = translate_by(object->image, symbol, hook->addr, addr);

		if (address && found && address != found)
			return 0;
		if (address)
			found = address;
	}
	return found;
}

static const struct section *first_code_section(const struct image *image)
{
	const struct section *section;

	for (size_t i = 1; (section = image_section(image, i)); i++) {
		if (section->is_code && section->size && !is_init(section))
			return section;
	}
	return NULL;
}

static uint64_t in_section(const struct section *section, uint64_t loaded_at, uint64_t addr)
{
	if (!section || !section->is_code || !loaded_at || addr - loaded_at >= section->size)
		return 0;
	return section->address + (addr - loaded_at);
}

static uint64_t in_load(const struct module_info *load, const struct image *image, uint64_t addr)
{
	if (!load->nr_sections)
		return in_section(first_code_section(image), load->addr, addr);
	for (size_t i = 0; i < load->nr_sections; i++) {
		const struct module_section *loaded = &load->sections[i];
		uint64_t address = in_section(image_section_named(image, loaded->name),
					      loaded->addr, addr);

		if (address)
			return address;
	}
	return 0;
}

uint64_t addresses_translate(struct kernel *kernel, const struct object *object, uint64_t addr)
{
	const struct trace_info *info = kernel->info;
	uint64_t address = 0;

	if (!addr)
		return 0;
	if (!object->module) {
		if (!know_slide(kernel) || !symtab_at(&object->symtab, addr - kernel->slide))
			return 0;
		return addr - kernel->slide;
	}
	for (size_t i = info->nr_modules; i-- && !address;) {
		const struct module_info *load = &info->modules[i];

		if (load->name == object->module &&
		    (!load->build_id || load->build_id == object->image->build_id))
			address = in_load(load, object->image, addr);
	}
	return address;
}

/*
 * Since Linux 6.4 a module lies in several pieces, so its address and size do not bound it. The
 * section that starts last at or below @addr does; of equals, that of the latest load.
 */
static const char *nearest_module(const struct trace_info *info, uint64_t addr)
{
	const char *name = NULL;
	uint64_t nearest = 1;

	for (size_t i = 0; i < info->nr_modules; i++) {
		const struct module_info *load = &info->modules[i];

		for (size_t j = 0; j <= load->nr_sections; j++) {
			uint64_t start = j < load->nr_sections ? load->sections[j].addr :
								 load->addr;

			if (start >= nearest && start <= addr &&
			    (!load->size || addr - start < load->size)) {
				nearest = start;
				name = load->name;
			}
		}
	}
	return name;
}

const char *addresses_module_at(struct kernel *kernel, uint64_t addr)
{
	const char *module;

	if (kernel->vmlinux && addresses_translate(kernel, kernel->vmlinux, addr))
		return NULL;
	module = nearest_module(kernel->info, addr);
	if (!module && kernel->vmlinux && !know_slide(kernel) && !kernel->told_of_no_slide) {
		log_note(
			"%s has addresses without names, and does not say where the kernel was loaded: those get no frames",
			kernel->info->name ?: "the trace");
		kernel->told_of_no_slide = true;
	}
	return module;
}
