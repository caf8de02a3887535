#include "heap/ledger.h"

#include "heap/bitmap.h"
#include "heap/commit.h"
#include "heap/map.h"

enum {
    BOOK_UNITS = 16,
    BOOK_BYTES = BOOK_UNITS * UNIT,
    CHAPTER_BYTES = 16384, /* the step of commit */
    CHAPTERS = BOOK_BYTES / CHAPTER_BYTES,
};

/* The head of one reservation. The lines of a blank chapter are not committed, and not available. */
struct book {
    struct book *next;
    size_t line_size;
    struct bitmap lines;
    struct bitmap blank_chapters;
    bitmap_word line_words[BOOK_BYTES / CACHE_LINE / WORD_BITS];
    bitmap_word chapter_words[CHAPTERS / WORD_BITS];
};

static char *line_address(struct book *book, size_t line)
{
    return (char *)book + line * book->line_size;
}

static size_t lines_for(const struct book *book, size_t size)
{
    return align_up(size, book->line_size) >> lowest_bit(book->line_size);
}

static struct book *add_book(struct ledger *ledger)
{
    struct book *book = map_metadata(BOOK_BYTES, CHAPTER_BYTES);
    if (!book)
        return NULL;
    book->line_size = ledger->line_size;
    book->lines =
        (struct bitmap){.words = book->line_words, .word_count = lines_for(book, BOOK_BYTES) / WORD_BITS};
    book->blank_chapters =
        (struct bitmap){.words = book->chapter_words, .word_count = COUNT_OF(book->chapter_words)};
    size_t head_lines = lines_for(book, sizeof *book);
    bitmap_release(&book->lines, head_lines, lines_for(book, CHAPTER_BYTES) - head_lines);
    bitmap_release(&book->blank_chapters, 1, CHAPTERS - 1);
    atomic_push(&ledger->books, book);
    return book;
}

/* Returns false if the OS refused; `first` is BITMAP_NONE if the book is full. */
static bool claim_lines(struct book *book, size_t size, size_t *first)
{
    size_t chapter_lines = lines_for(book, CHAPTER_BYTES);
    while ((*first = bitmap_claim_any(&book->lines, NULL, lines_for(book, size))) == BITMAP_NONE) {
        size_t chapter = bitmap_claim_any(&book->blank_chapters, NULL, 1);
        if (chapter == BITMAP_NONE)
            break;
        if (!commit_pages(line_address(book, chapter * chapter_lines), CHAPTER_BYTES, CHAPTER_BYTES)) {
            bitmap_release(&book->blank_chapters, chapter, 1);
            return false;
        }
        bitmap_release(&book->lines, chapter * chapter_lines, chapter_lines);
    }
    return true;
}

struct ledger_piece ledger_take(struct ledger *ledger, size_t size)
{
    struct book *untried = load_acquire(&ledger->books);
    struct book *current = load_acquire(&ledger->current);
    for (struct book *book = current;;) {
        size_t line = BITMAP_NONE;
        if (book && !claim_lines(book, size, &line))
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
    size_t line = lines_for(piece.book, (size_t)((char *)piece.memory - (char *)piece.book));
    bitmap_release(&piece.book->lines, line, lines_for(piece.book, size));
}

void ledger_trim(struct ledger *ledger)
{
    for (struct book *book = load_acquire(&ledger->books); book; book = book->next) {
        size_t chapter_lines = lines_for(book, CHAPTER_BYTES);
        for (size_t chapter = 1; chapter < CHAPTERS; chapter++) {
            size_t line = chapter * chapter_lines;
            if (!bitmap_claim(&book->lines, line, chapter_lines))
                continue;
            if (decommit_pages(line_address(book, line), CHAPTER_BYTES, CHAPTER_BYTES))
                bitmap_release(&book->blank_chapters, chapter, 1);
            else
                bitmap_release(&book->lines, line, chapter_lines);
        }
    }
}
