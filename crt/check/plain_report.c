#include "check/plain_report.h"

#include "base/text.h"
#include "check/finding_names.h"
#include "check/images.h"
#include "check/stacks.h"
#include "os/os.h"

enum { LINE_CAPACITY = 512 };

static void print_line(struct text *line)
{
    os_write_error(line->bytes, line->length);
    os_write_error("\n", 1);
}

static void add_file_name(struct text *line, const struct image *image)
{
    size_t length;
    const char *path = image_path(image, &length);
    size_t start = length;
    while (start > 0 && path[start - 1] != '\\')
        start--;
    for (; start < length; start++)
        text_add_char(line, (char)((unsigned char)path[start] < ' ' ? '?' : path[start]));
}

static void print_stack(const char *title, uint32_t id)
{
    if (id == FINDINGS_NONE)
        return;
    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, title);
    print_line(&line);
    struct stack *stack = stacks_at(id);
    for (size_t i = 0; i < stack->depth; i++) {
        const struct image *image = images_at(stack_image_ids(stack)[i]);
        line = TEXT_IN(bytes);
        text_add(&line, "    ");
        if (image != NULL) {
            add_file_name(&line, image);
            text_add_char(&line, '+');
        }
        text_add(&line, "0x");
        text_add_hex(&line, stack->addresses[i] - (image != NULL ? (uintptr_t)image->record.base : 0), 1);
        print_line(&line);
    }
}

static void add_field(struct text *line, const char *label, uint64_t value, bool hexadecimal)
{
    if (value == 0)
        return;
    text_add(line, label);
    if (hexadecimal)
        text_add_hex(line, (size_t)value, 1);
    else
        text_add_unsigned(line, (size_t)value);
}

void plain_report_finding(const struct findings_finding *finding)
{
    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, "crtheap: ");
    text_add(&line, finding_kind_name(finding->kind));
    add_field(&line, ", code 0x", finding->kind == FINDING_CRASH ? finding->detail : 0, true);
    add_field(&line, ", count ", finding->count, false);
    add_field(&line, ", bytes ", finding->bytes, false);
    add_field(&line, ", block 0x", finding->block, true);
    add_field(&line, ", address 0x", finding->address, true);
    print_line(&line);
    print_stack("  found at", finding->fault_stack);
    print_stack("  freed at", finding->free_stack);
    print_stack("  allocated at", finding->allocation_stack);
}

void plain_report_summary(size_t findings)
{
    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, "crtheap: findings: ");
    text_add_unsigned(&line, findings);
    text_add(&line, " (put crtheap.exe beside crtheapd.dll for source lines, suppressions and report files)");
    print_line(&line);
}
