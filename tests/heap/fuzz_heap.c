/* Reads its input as a sequence of calls, with the clock moving and the OS failing where it says. */
#include <string.h>

#include "fake_os.h"
#include "heap/heap.h"
#include "model.h"

enum { TRIM = 252, WAIT, FAIL_ONE, FAIL_ALL };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct model model = model_create(32, MIB);
    model.may_fail = true;
    for (uint64_t choice; size >= sizeof choice; data += sizeof choice, size -= sizeof choice) {
        memcpy(&choice, data, sizeof choice);
        if (data[0] < TRIM)
            model_step(&model, choice);
        else if (data[0] == TRIM)
            heap_trim();
        else if (data[0] == WAIT)
            fake_os_advance_clock(data[1] * 10U);
        else
            fake_os_fail(data[1] % 8U, data[0] == FAIL_ONE ? FAIL_ONCE : FAIL_FROM_THEN_ON);
    }
    fake_os_fail(0, FAIL_ONCE);
    model_check_whole_heap(&model);
    model_destroy(&model);
    heap_trim();
    EXPECT(!map_next(NULL) && heap_totals().committed_bytes == fake_os_committed_bytes());
    return 0;
}
