// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/values.h"

#include "symbols/value.h"
#include "util/text/errnames.h"
#include "util/text/escape.h"

static void print_plain(struct writer *out, struct value_type type, uint64_t value)
{
	if (type.kind == VALUE_SIGNED)
		writer_int(out, value_signed(type, value));
	else if (type.kind == VALUE_BOOL)
		writer_str(out, value & 0xff ? "true" : "false");
	else if (type.kind == VALUE_POINTER && !value_unsigned(type, value))
		writer_str(out, "NULL");
	else
		writer_hex(out, value_unsigned(type, value));
}

/* A value of two registers, of which @count were recorded. */
static void print_pair(struct writer *out, struct value_type type, const uint64_t *registers,
		       unsigned int count)
{
	type.size -= REGISTER_SIZE;
	writer_char(out, '{');
	writer_hex(out, registers[0]);
	writer_str(out, ", ");
	if (count > 1)
		writer_hex(out, value_unsigned(type, registers[1]));
	else
		writer_char(out, '?');
	writer_char(out, '}');
}

void value_print_result(struct writer *out, struct value_type type, uint64_t value)
{
	int error = value_errno(type, value);
	const char *name = type.kind == VALUE_UNKNOWN ? NULL : errno_name(error);

	if (type.size > 2 * REGISTER_SIZE) {
		writer_char(out, '?');
		return;
	}
	if (type.size > REGISTER_SIZE) {
		print_pair(out, type, &value, 1);
		return;
	}
	if (!error) {
		print_plain(out, type, value);
		return;
	}
	writer_str(out, type.kind == VALUE_POINTER ? "ERR_PTR(-" : "-");
	if (name)
		writer_str(out, name);
	else
		writer_uint(out, error);
	if (type.kind == VALUE_POINTER)
		writer_char(out, ')');
}

void value_print_arguments(struct writer *out, const struct signature *signature,
			   const uint64_t *registers, unsigned int nr_registers)
{
	bool known = signature &&
		     (signature->nr_parameters || signature->result.kind != VALUE_UNKNOWN);
	const char *separator = "";

	if (known)
		nr_registers = min(nr_registers, signature->nr_parameters);
	for (unsigned int i = 0; i < nr_registers; i++) {
		struct parameter parameter = known ? signature->parameters[i] :
						     (struct parameter){};
		bool is_address = parameter.type.size > 2 * REGISTER_SIZE;

		if (parameter.type.kind == VALUE_VOID)
			continue;
		writer_str(out, separator);
		separator = ", ";
		if (is_address)
			writer_char(out, '&');
		if (parameter.name) {
			escape_terminal(out, parameter.name, strlen(parameter.name));
		} else {
			writer_str(out, "arg");
			writer_uint(out, i);
		}
		writer_char(out, '=');
		if (parameter.type.size > REGISTER_SIZE && !is_address) {
			print_pair(out, parameter.type, registers + i, nr_registers - i);
			i++;
		} else {
			print_plain(out, parameter.type, registers[i]);
		}
	}
}
