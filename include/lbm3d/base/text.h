/* Numbers as text. The result is a value, so `text_exact(x).text` can stand in an argument list. */
#pragma once

typedef struct {
    char text[64];
} ShortText;

/* With as few digits as read back to the same number. */
ShortText text_exact(double value);

/* "512 bytes", "11.5 GB". */
ShortText text_bytes(double bytes);

/* "4.2 s", "3 min 05 s", "2 h 10 min". */
ShortText text_duration(double seconds);
