#include "heap/ledger.h"

#include "heap/bitmap.h"
#include "heap/commit.h"
#include "heap/map.h"

enum {
    BOOK_UNITS = 16,
    BOOK_BYTES = BOOK_UNITS * UNIT,
    CHAPTER_BYTES = 16384, /* the step of commit */
    CHAPTER_LINES = CHAPTER_BYTES / CACHE_LINE,
    CHAPTERS = BOOK_BYTES / CHAPTER_BYTES,
};

/* The head of one reservation. The lines of a blank chapter are not committed, and not available. */
struct book {
    struct book *next;
    struct bitmap lines;
    struct bitmap blank_chapters;
    bitmap_word line_words[CHAPTERS * CHAPTER_LINES / WORD_BITS];
    bitmap_word chapter_words[CHAPTERS / WORD_BITS];
};

static char *line_address(struct book *book, size_t line)
{
    return (char *)book + line * CACHE_LINE;
}

static struct book *add_book(struct ledger *ledger)
{
    struct book *book = map_metadata(BOOK_BYTES, CHAPTER_BYTES);
    if (!book)
        return NULL;
    book->lines = (struct bitmap){.words = book->line_words, .word_count = COUNT_OF(book->line_words)};
    book->blank_chapters =
        (struct bitmap){.words = book->chapter_words, .word_count = COUNT_OF(book->chapter_words)};
    size_t head_lines = divide_up(sizeof *book, CACHE_LINE);
    bitmap_release(&book->lines, head_lines, CHAPTER_LINES - head_lines);
    bitmap_release(&book->blank_chapters, 1, CHAPTERS - 1);
    atomic_push(&ledger->books, book);
    return book;
}

/* Returns false if the OS refused; `first` is BITMAP_NONE if the book is full. */
static bool claim_lines(struct book *book, size_t count, size_t *first)
{
    while ((*first = bitmap_claim_any(&book->lines, NULL, count)) == BITMAP_NONE) {
        size_t chapter = bitmap_claim_any(&book->blank_chapters, NULL, 1);
        if (chapter == BITMAP_NONE)
            break;
        if (!commit_pages(line_address(book, chapter * CHAPTER_LINES), CHAPTER_BYTES, CHAPTER_BYTES)) {
            bitmap_release(&book->blank_chapters, chapter, 1);
            return false;
        }
        bitmap_release(&book->lines, chapter * CHAPTER_LINES, CHAPTER_LINES);
    }
    return true;
}

struct ledger_piece ledger_take(struct ledger *ledger, size_t size)
{
    struct book *untried = load_acquire(&ledger->books);
    struct book *current = load_acquire(&ledger->current);
    for (struct book *book = current;;) {
        size_t line = BITMAP_NONE;
        if (book && !claim_lines(book, divide_up(size, CACHE_LINE), &line))
            return (struct ledger_piece){0};
        if (line != BITMAP_NONE) {
            if (book != current)
                store_release(&ledger->current, book);
            return (struct ledger_piece){.memory = line_address(book, line), .book = book};
        }
        book = untried ? untried : add_book(ledger);
        if (!book)
            return (struct ledger_piece){0};
        untried = untried ? untried->next : NULL;
    }
}

void ledger_give(struct ledger_piece piece, size_t size)
{
    size_t line = (size_t)((char *)piece.memory - (char *)piece.book) / CACHE_LINE;
    bitmap_release(&piece.book->lines, line, divide_up(size, CACHE_LINE));
}

void ledger_trim(struct ledger *ledger)
{
    for (struct book *book = load_acquire(&ledger->books); book; book = book->next) {
        for (size_t chapter = 1; chapter < CHAPTERS; chapter++) {
            size_t line = chapter * CHAPTER_LINES;
            if (!bitmap_claim(&book->lines, line, CHAPTER_LINES))
                continue;
            if (decommit_pages(line_address(book, line), CHAPTER_BYTES, CHAPTER_BYTES))
                bitmap_release(&book->blank_chapters, chapter, 1);
            else
                bitmap_release(&book->lines, line, CHAPTER_LINES);
        }
    }
}
