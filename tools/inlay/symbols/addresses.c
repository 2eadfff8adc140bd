// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/addresses.h"

#include <string.h>

#include "trace/facts.h"
#include "util/text/prefix.h"

/* Takes the offset from where the function @name was at run time. */
static void anchor_at(struct addresses *addresses, const char *name, uint64_t addr)
{
	const struct symtab *symtab = addresses->kernel->vmlinux->symtab;
	const struct elf_symbol *symbol = symtab_named(symtab, name, NULL);

	if (addr && symbol && !symtab_named(symtab, name, symbol)) {
		addresses->slide = addr - symbol->address;
		addresses->has_slide = true;
	}
}

static bool know_slide(struct addresses *addresses)
{
	const struct trace_info *info = addresses->kernel->info;
	const char *anchor, *space;
	char name[256];

	if (addresses->has_slide || !addresses->kernel->vmlinux)
		return addresses->has_slide;
	anchor_at(addresses, "_stext", info->stext);
	anchor = addresses->has_slide ? NULL : trace_info_fact(info, FACT_ANCHOR);
	space = anchor ? strchr(anchor, ' ') : NULL;
	if (space) {
		snprintf(name, sizeof(name), "%.*s", (int)(space - anchor), anchor);
		anchor_at(addresses, name, strtoull(space, NULL, 16));
	}
	return addresses->has_slide;
}

void addresses_learn(struct addresses *addresses, uint64_t addr, uint64_t address)
{
	if (know_slide(addresses))
		return;
	addresses->slide = addr - address;
	addresses->has_slide = true;
}

/* The kernel lays out code first, in the order of the sections, and __init code apart. */
static const struct section *first_code_section(const struct image *image)
{
	const struct section *section;

	for (size_t i = 1; (section = image_section(image, i)); i++) {
		if (section->is_code && section->size && !starts_with(section->name, ".init"))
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

uint64_t addresses_translate(struct addresses *addresses, const struct object *object,
			     uint64_t addr)
{
	const struct trace_info *info = addresses->kernel->info;
	uint64_t address = 0;

	if (!addr)
		return 0;
	if (!object->module) {
		if (!know_slide(addresses) || !symtab_at(object->symtab, addr - addresses->slide))
			return 0;
		return addr - addresses->slide;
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

const char *addresses_module_at(struct addresses *addresses, uint64_t addr)
{
	const struct kernel *kernel = addresses->kernel;
	const char *module;

	if (kernel->vmlinux && addresses_translate(addresses, kernel->vmlinux, addr))
		return NULL;
	module = nearest_module(kernel->info, addr);
	if (!module && kernel->vmlinux && !know_slide(addresses) && !addresses->told_of_no_slide) {
		log_note(
			"%s has addresses without names, and does not say where the kernel was loaded: those get no frames",
			kernel->info->name ?: "the trace");
		addresses->told_of_no_slide = true;
	}
	return module;
}
