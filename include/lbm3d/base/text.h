/* Numbers as text. The result is a value, so `text_exact(x).text` can stand in an argument list. */
#pragma once

typedef struct {
    char text[64];
} ShortText;

/* A number with as few digits as read back to the same double. */
ShortText text_exact(double value);

/* A number of bytes in decimal units, such as "512 bytes" or "11.5 GB". */
ShortText text_bytes(double bytes);

/* A number of seconds as "4.2 s", "3 min 05 s" or "2 h 10 min". */
ShortText text_duration(double seconds);
