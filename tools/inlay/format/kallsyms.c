// SPDX-License-Identifier: GPL-2.0-only
#include "format/kallsyms.h"

#include <errno.h>
#include <inttypes.h>

#include "util/containers/array.h"
#include "util/containers/intern.h"

/* A module's code ends on a page boundary, and no page is smaller than this. */
#define MIN_PAGE_SIZE 4096
#define MIN_LINE_LENGTH 12

struct kallsyms_entry {
	uint64_t addr;
	uint32_t start, len; /* of the line, after the address and its space */
};

struct kallsyms_entries {
	struct kallsyms_entry *items; /* by address, then as listed */
	size_t count, capacity;
};

struct symbol_table {
	uint64_t since_ns;
	const char *text;
	void *owner;
	struct kallsyms_entries core, modules; /* each reaches up to the next */
	struct kallsyms_entries exact;
};

struct substring {
	const char *data;
	size_t len;
};

struct symbol_line {
	char type;
	struct substring name, module;
};

struct kallsyms_match {
	struct symbol_line line;
	uint64_t offset, size;
};

const struct site_ref kallsyms_tail_call;

static bool text_equal(struct substring a, struct substring b)
{
	return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

static bool text_is(struct substring text, const char *string)
{
	return text_equal(text, (struct substring){ string, strlen(string) });
}

static bool is_code(char type)
{
	return (type | 0x20) == 't' || (type | 0x20) == 'w';
}

/* "T name\t[module]", or "name [module]" in a list of patch sites. */
static struct symbol_line split_line(const struct symbol_table *table,
				     const struct kallsyms_entry *entry)
{
	const char *at = table->text + entry->start, *end = at + entry->len;
	const char *bracket = end[-1] == ']' ? memrchr(at, '[', entry->len) : NULL;
	struct symbol_line line = { .type = 't', .module = { "", 0 } };

	if (bracket && bracket > at) {
		line.module = (struct substring){ bracket + 1, end - bracket - 2 };
		end = bracket - 1;
	}
	if (end - at > 2 && at[1] == ' ') {
		line.type = at[0];
		at += 2;
	}
	line.name = (struct substring){ at, end - at };
	return line;
}

/* False for a line that is damaged, or whose address is hidden. */
static bool parse_entry(const char *text, size_t start, size_t len, struct kallsyms_entry *ret)
{
	const char *line = text + start;
	size_t digits = len > 9 && line[8] == ' ' ? 8 : 16;
	uint64_t addr = 0;

	if (len <= digits + 1 || line[digits] != ' ')
		return false;
	for (const char *at = line; at < line + digits; at++) {
		if (*at >= '0' && *at <= '9')
			addr = addr << 4 | (*at - '0');
		else if (*at >= 'a' && *at <= 'f')
			addr = addr << 4 | (*at - 'a' + 10);
		else
			return false;
	}
	*ret = (struct kallsyms_entry){ addr, start + digits + 1, len - digits - 1 };
	return addr;
}

static inline int entries_add(struct kallsyms_entries *entries, const struct kallsyms_entry *entry)
{
	if (array_reserve(&entries->items, &entries->capacity, entries->count + 1))
		return -ENOMEM;
	entries->items[entries->count++] = *entry;
	return 0;
}

static int entry_order(const void *left, const void *right)
{
	const struct kallsyms_entry *a = left, *b = right;

	return compare(a->addr, b->addr) ?: compare(a->start, b->start);
}

/* The kernel lists its own symbols in order, and there are 100,000 or more. */
static void entries_sort(struct kallsyms_entries *entries)
{
	for (size_t i = 1; i < entries->count; i++) {
		if (entries->items[i].addr < entries->items[i - 1].addr) {
			array_sort(entries->items, entries->count, sizeof(struct kallsyms_entry),
				   entry_order);
			return;
		}
	}
}

/* Tells whether a module's lines are its own listing, or a second one further down. */
struct module_runs {
	struct map seen;
	struct substring current;
	bool repeated;
};

/*
 * After the modules, kallsyms lists the traceable functions of their freed init sections, whose
 * addresses another module may have by now. Those only name their own patch sites.
 */
static int add_module_entry(struct symbol_table *table, struct module_runs *runs,
			    const struct kallsyms_entry *entry)
{
	struct symbol_line line = split_line(table, entry);

	/* The kernel passes over mapping symbols too. */
	if (!is_code(line.type) || !line.name.len || line.name.data[0] == '$' ||
	    line.name.data[0] == '.')
		return 0;
	if (!text_equal(line.module, runs->current)) {
		uint64_t key = hash_bytes(line.module.data, line.module.len);

		runs->current = line.module;
		runs->repeated = map_get(&runs->seen, 0, key);
		if (map_put(&runs->seen, 0, key, table))
			return -ENOMEM;
	}
	return entries_add(runs->repeated ? &table->exact : &table->modules, entry);
}

static int index_table(struct symbol_table *table, enum symbol_list kind, size_t len)
{
	struct module_runs runs = { .current = { "", 0 } };
	const char *newline;
	int err = 0;

	/* Room that is never touched costs nothing, while growing the array copies and zeroes it. */
	if (kind == SYMBOLS_COMPLETE) {
		table->core.capacity = len / MIN_LINE_LENGTH + 1;
		table->core.items = reallocarray(NULL, table->core.capacity,
						 sizeof(struct kallsyms_entry));
		if (!table->core.items)
			return -ENOMEM;
	}
	for (size_t at = 0; !err && at < len; at = newline - table->text + 1) {
		struct kallsyms_entry entry;

		newline = memchr(table->text + at, '\n', len - at) ?: table->text + len;
		if (!parse_entry(table->text, at, newline - table->text - at, &entry))
			continue;
		if (kind != SYMBOLS_COMPLETE)
			err = entries_add(&table->exact, &entry);
		else if (newline[-1] == ']')
			err = add_module_entry(table, &runs, &entry);
		else
			err = entries_add(&table->core, &entry);
	}
	map_clear(&runs.seen);
	entries_sort(&table->core);
	entries_sort(&table->modules);
	entries_sort(&table->exact);
	return err;
}

static void answers_clear(struct kallsyms_answers *answers)
{
	if (answers->by_addr.count)
		memset(answers->recent, 0, sizeof(answers->recent));
	map_clear(&answers->by_addr);
}

static void forget_answers(struct kallsyms *names)
{
	answers_clear(&names->funcs);
	answers_clear(&names->sites);
}

int kallsyms_add(struct kallsyms *names, enum symbol_list kind, uint64_t since_ns, const char *text,
		 size_t len, void *owner)
{
	struct symbol_table *table;

	if (array_reserve(&names->tables, &names->capacity, names->nr_tables + 1)) {
		free(owner);
		return -ENOMEM;
	}
	table = &names->tables[names->nr_tables++];
	*table = (struct symbol_table){ .since_ns = since_ns, .text = text, .owner = owner };
	forget_answers(names);
	return index_table(table, kind, min(len, (size_t)UINT32_MAX));
}

uint64_t kallsyms_set_time(struct kallsyms *names, uint64_t time_ns)
{
	uint64_t until = UINT64_MAX;

	for (size_t i = 0; i < names->nr_tables; i++) {
		uint64_t since = names->tables[i].since_ns;

		if ((since <= time_ns) != (since <= names->time_ns))
			forget_answers(names);
		if (since > time_ns)
			until = min(until, since - 1);
	}
	names->time_ns = time_ns;
	return until;
}

/* How many entries lie at or below @addr. */
static size_t count_up_to(const struct kallsyms_entries *entries, uint64_t key)
{
	return array_count_up_to(entries->items, entries->count, addr, key);
}

/* The nearest symbol at or below @addr. Of aliases, the kernel prints the first that it lists. */
static bool find_below(const struct symbol_table *table, const struct kallsyms_entries *entries,
		       uint64_t addr, struct kallsyms_match *match,
		       const struct kallsyms_entry **next)
{
	size_t above = count_up_to(entries, addr);
	const struct kallsyms_entry *entry;

	if (!above)
		return false;
	entry = &entries->items[count_up_to(entries, entries->items[above - 1].addr - 1)];
	*next = above < entries->count ? &entries->items[above] : NULL;
	*match = (struct kallsyms_match){ split_line(table, entry), addr - entry->addr,
					  *next ? (*next)->addr - entry->addr : 0 };
	return true;
}

static bool find_in_core(const struct symbol_table *table, uint64_t addr,
			 struct kallsyms_match *match)
{
	const struct kallsyms_entry *next;

	return find_below(table, &table->core, addr, match, &next) && next &&
	       is_code(match->line.type) && !text_is(match->line.name, "_etext") &&
	       !text_is(match->line.name, "_einittext");
}

static bool find_in_modules(const struct symbol_table *table, uint64_t addr,
			    struct kallsyms_match *match)
{
	const struct kallsyms_entry *next;
	struct substring module;

	if (!find_below(table, &table->modules, addr, match, &next))
		return false;
	module = match->line.module;
	if (next && text_equal(module, split_line(table, next).module)) {
		/* Generated code is listed like a module, but its pieces lie apart. */
		if (text_is(module, "bpf") || memmem(module.data, module.len, "__builtin__", 11))
			match->size = 0;
		return true;
	}
	match->size = 0;
	return addr / MIN_PAGE_SIZE == (addr - match->offset) / MIN_PAGE_SIZE;
}

static bool find_exact(const struct symbol_table *table, uint64_t addr,
		       struct kallsyms_match *match)
{
	const struct kallsyms_entry *next;

	return find_below(table, &table->exact, addr, match, &next) && !match->offset;
}

enum finding {
	FOUND_NOTHING,
	FOUND_SYMBOL,
	FOUND_NAME_ONLY, /* where the symbol starts is not known */
};

static enum finding find(const struct kallsyms *names, uint64_t addr, struct kallsyms_match *match)
{
	for (size_t i = names->nr_tables; i-- > 0;) {
		const struct symbol_table *table = &names->tables[i];

		if (table->since_ns > names->time_ns)
			continue;
		if (find_in_modules(table, addr, match) || find_in_core(table, addr, match))
			return FOUND_SYMBOL;
		if (find_exact(table, addr, match))
			return FOUND_NAME_ONLY;
	}
	return FOUND_NOTHING;
}

static bool is_in_page_of(const struct kallsyms_entry *entry, uint64_t addr)
{
	return entry && entry->addr / MIN_PAGE_SIZE == addr / MIN_PAGE_SIZE;
}

/* The nearest patch site below @addr. A module has whole pages, which a later one may take over. */
static bool find_hook(const struct kallsyms *names, uint64_t addr, struct kallsyms_match *ret)
{
	uint64_t nearest_page = 0;

	for (size_t i = names->nr_tables; i-- > 0;) {
		const struct symbol_table *table = &names->tables[i];
		const struct kallsyms_entry *next = table->exact.items;
		struct kallsyms_match match;

		if (table->since_ns > names->time_ns)
			continue;
		if (find_below(table, &table->exact, addr, &match, &next) &&
		    (addr - match.offset) / MIN_PAGE_SIZE > nearest_page) {
			nearest_page = (addr - match.offset) / MIN_PAGE_SIZE;
			*ret = match;
		}
		if (is_in_page_of(next, addr))
			break;
	}
	return nearest_page;
}

static bool intern_names(const struct symbol_line *line, const char **name, const char **module)
{
	*name = intern_bytes(line->name.data, strnlen(line->name.data, line->name.len));
	if (line->module.len)
		*module = intern_bytes(line->module.data,
				       strnlen(line->module.data, line->module.len));
	return *name && (*module || !line->module.len);
}

static const void *name_func(const struct kallsyms *names, uint64_t addr)
{
	struct func_ref key = { .addr = addr };
	struct kallsyms_match match;
	char hex[20];

	if (find(names, addr, &match) == FOUND_NOTHING)
		match.line =
			(struct symbol_line){ .name = { hex, sprintf(hex, "0x%" PRIx64, addr) } };
	return intern_names(&match.line, &key.name, &key.module) ? func_ref_get(&key) : NULL;
}

static const void *name_site(const struct kallsyms *names, uint64_t addr)
{
	struct site_ref key = { .addr = addr };
	struct kallsyms_match match;
	enum finding found = find(names, addr, &match);

	if (found != FOUND_NOTHING && (text_is(match.line.name, "return_to_handler") ||
				       text_is(match.line.name, ".return_to_handler")))
		return &kallsyms_tail_call;
	if (found == FOUND_SYMBOL) {
		if (!intern_names(&match.line, &key.symbol, &key.module))
			return NULL;
		key.offset = match.offset;
		key.size = match.size;
	} else if (find_hook(names, addr, &match) && match.line.module.len) {
		struct func_ref hook = { .addr = addr - match.offset };

		if (!intern_names(&match.line, &hook.name, &hook.module))
			return NULL;
		key.hook = func_ref_get(&hook);
		if (!key.hook)
			return NULL;
	}
	return site_ref_get(&key);
}

static const void *answer(struct kallsyms *names, struct kallsyms_answers *answers, uint64_t addr,
			  const void *(*name)(const struct kallsyms *, uint64_t))
{
	const void *ref = map_get(&answers->by_addr, 0, addr);

	if (!ref) {
		ref = name(names, addr);
		if (!ref || map_put(&answers->by_addr, 0, addr, (void *)ref))
			return NULL;
	}
	*recent_slot(answers, addr) = (struct recent_answer){ addr, ref };
	return ref;
}

const struct func_ref *kallsyms_resolve_func(struct kallsyms *names, uint64_t addr)
{
	return answer(names, &names->funcs, addr, name_func);
}

const struct site_ref *kallsyms_resolve_site(struct kallsyms *names, uint64_t addr)
{
	return answer(names, &names->sites, addr, name_site);
}

bool kallsyms_empty(const struct kallsyms *names)
{
	for (size_t i = 0; i < names->nr_tables; i++) {
		if (names->tables[i].core.count || names->tables[i].exact.count)
			return false;
	}
	return true;
}

uint64_t kallsyms_address(const struct kallsyms *names, const char *symbol)
{
	for (size_t i = 0; i < names->nr_tables; i++) {
		const struct symbol_table *table = &names->tables[i];

		for (size_t j = 0; j < table->core.count; j++) {
			if (text_is(split_line(table, &table->core.items[j]).name, symbol))
				return table->core.items[j].addr;
		}
	}
	return 0;
}

void kallsyms_clear(struct kallsyms *names)
{
	for (size_t i = 0; i < names->nr_tables; i++) {
		struct symbol_table *table = &names->tables[i];

		free(table->core.items);
		free(table->modules.items);
		free(table->exact.items);
		free(table->owner);
	}
	free(names->tables);
	forget_answers(names);
}
