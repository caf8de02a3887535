/* Writes sample files into the current folder: reports for test_schemas.py, and seeds for the fuzzer. */
#include "report/samples.h"

#include <stdlib.h>
#include <string.h>

static void save(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        perror(name);
        exit(EXIT_FAILURE);
    }
}

static void save_text(const char *name, const char *text)
{
    save(name, text, strlen(text));
}

static void save_reports(const char *name, struct stream stream)
{
    struct report report = {0};
    if (stream.size > 0) {
        save(arena_print(&report.arena, "seeds/%s.findings", name), stream.bytes, stream.size);
        read_stream(&report, &stream);
    }
    finish_report(&report, "");
    save_text(arena_print(&report.arena, "%s.sarif", name), rendered(&report, write_sarif));
    save_text(arena_print(&report.arena, "%s.xml", name), rendered(&report, write_junit));
    report_release(&report);
}

int main(void)
{
    save_text("seeds/sound.supp",
              "\xEF\xBB\xBF# why\r\nleak:^pa*se$ # why\n\nleak:main.c:55\nleak:plugin.dll+0xadd\n");
    save_reports("everything", sample_of_everything());
    save_reports("unchecked", (struct stream){0});
    save_reports("cut_off", sample_process(1));
    struct stream clean = sample_process(1);
    stream_add_end(&clean, FINDINGS_SCANNED, 1);
    save_reports("clean", clean);
    return EXIT_SUCCESS;
}
