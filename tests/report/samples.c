#include "report/samples.h"

#include "base/attributes.h"
#include "report/suppressions.h"

#include <stdlib.h>
#include <string.h>

#define HOSTILE_NAME "\x1B[2J\n<a b=\"c\">&]]>{0}\\\xFF\xC2\x9B\xE2\x80\xAE\xEF\xBF\xBF\xC3\xA9"

enum offset { STRDUP = 0x10, PARSE, MAIN_1, MAIN_2, START_UP, NEW, LOAD, STRIPPED, STRANGE };

void sample_symbols(struct report *report, struct frame *frame)
{
    static const struct {
        const char *function, *file;
        uint32_t line;
        enum offset offset;
    } symbols[] = {
        {"_strdup", NULL, 0, STRDUP},
        {"copy_name", "/src/lib/../names.h", 7, PARSE},
        {"parse", "/src/parser.c", 21, PARSE},
        {"main", "C:\\Src\\Main.c", 5, MAIN_1},
        {"main", "C:\\Src\\Main.c", 55, MAIN_2},
        {"mainCRTStartup", NULL, 0, START_UP},
        {"operator new(unsigned long long)", NULL, 0, NEW},
        {"allocate", "/usr/lib/gcc/12/include/c++/bits/new_allocator.h", 137, LOAD},
        {"app::load(char const*)", "src/load.cpp", 9, LOAD},
        {"plugin_init", NULL, 0, STRIPPED},
        {HOSTILE_NAME, "/src/" HOSTILE_NAME, 1, STRANGE},
    };
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (symbols[i].offset == frame->offset) {
            frame_add_symbol(report, frame, symbols[i].function, symbols[i].file, symbols[i].line)->is_guess =
                symbols[i].offset == STRIPPED;
        }
    }
}

struct stream sample_process(uint32_t id)
{
    struct stream stream = {0};
    stream_add_process(&stream, id, "\"C:\\My Apps\\app.exe\" --password hunter2");
    stream_add_module(&stream, APP, "C:\\My Apps\\app.exe");
    stream_add_module(&stream, PLUGIN, "C:\\My Apps\\Plugin.DLL");
    stream_add_module(&stream, RUNTIME, "C:\\windows\\system32\\ucrtbase.dll");
    stream_add_module(&stream, HEAP, "C:\\crtheap\\CRTHEAPD.dll");
    stream_add_module(&stream, HOSTILE, "C:\\" HOSTILE_NAME);
    stream_add_stack(&stream, IN_PARSE, AT(HEAP, 1), AT(RUNTIME, STRDUP), AT(APP, PARSE), AT(APP, MAIN_1),
                     AT(APP, START_UP));
    stream_add_stack(&stream, IN_MAIN, AT(APP, MAIN_1), AT(APP, START_UP));
    stream_add_stack(&stream, IN_VECTOR, AT(APP, NEW), AT(APP, LOAD), AT(APP, MAIN_2));
    stream_add_stack(&stream, IN_PLUGIN, AT(PLUGIN, STRIPPED), AT(PLUGIN, 0xadd));
    stream_add_stack(&stream, IN_HOSTILE, AT(HOSTILE, STRANGE), AT(HOSTILE, 1));
    stream_add_stack(&stream, IN_NO_MODULE, AT(FINDINGS_NONE, 0x7FF000001234));
    return stream;
}

struct stream sample_of_everything(void)
{
    struct stream stream = sample_process(1);
    for (uint32_t stack = FINDINGS_NONE; stack <= IN_NO_MODULE; stack++)
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, stack, stack);
    stream_add_leak(&stream, FINDING_INDIRECT_LEAK, IN_PARSE, 1);
    stream_add_leak(&stream, FINDING_REACHABLE, IN_PARSE, 1);
    for (uint32_t kind = FINDING_OVERRUN; kind <= LAST_KIND; kind++) {
        stream_add_finding(&stream, (struct findings_finding){
                                        .kind = kind,
                                        .moment = FINDING_AT_RELEASE,
                                        .access = FINDING_ACCESS_WRITE,
                                        .allocated_by = FINDING_FAMILY_NEW_ARRAY,
                                        .released_by = FINDING_FAMILY_MALLOC,
                                        .allocation_stack = IN_VECTOR,
                                        .free_stack = IN_MAIN,
                                        .fault_stack = IN_MAIN,
                                        .count = 1,
                                        .bytes = 10,
                                        .block = 0x1000,
                                        .address = kind == FINDING_UNDERRUN ? 0xFFF : 0x100A,
                                        .detail = kind == FINDING_CRASH ? 0xC0000005 : 4,
                                    });
    }
    stream_add_end(&stream, FINDINGS_STOPPED, 1);
    return stream;
}

void read_stream(struct report *report, struct stream *stream)
{
    report_read(report, "a.findings", stream->bytes, stream->size);
    free(stream->bytes);
    *stream = (struct stream){0};
}

void finish_report(struct report *report, const char *suppressions)
{
    struct list list = {0};
    if (suppressions_parse(&report->arena, &list, "a.supp", suppressions, strlen(suppressions)))
        abort();
    report_symbolize(report, sample_symbols);
    report_suppress(report, &list);
    report_conclude(report);
}

struct capture {
    char *bytes; /* NULL while measuring */
    size_t size;
};

static bool to_capture(void *context, const char *bytes, size_t size)
{
    struct capture *capture = context;
    if (capture->bytes)
        memcpy(capture->bytes + capture->size, bytes, size);
    capture->size += size;
    return true;
}

const char *rendered(struct report *report, report_format *write)
{
    struct capture capture = {0};
    struct writer writer = {.sink = to_capture, .context = &capture};
    write(&writer, report);
    writer_flush(&writer);
    capture = (struct capture){.bytes = arena_alloc(&report->arena, capture.size + 1)};
    write(&writer, report);
    writer_flush(&writer);
    return capture.bytes;
}
