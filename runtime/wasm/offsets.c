/* A host reads and writes these structs by their offsets, which the manual lists. */
#include "pokerdat.h"

#define AT(type, field, offset) _Static_assert(offsetof(type, field) == offset, #type "." #field " has moved")

AT(pokerdat_error, row, 4);
AT(pokerdat_error, message, 8);
AT(pokerdat_options, kernel, 16);
AT(pokerdat_info, table_version, 16);
AT(pokerdat_info, deck, 32);
AT(pokerdat_info, layout, 48);
AT(pokerdat_info, top_score, 56);
AT(pokerdat_info, classes, 64);
AT(pokerdat_info, scale, 80);
AT(pokerdat_info, pieces, 88);
AT(pokerdat_info, sections, 96);
AT(pokerdat_info, value_type, 112);
AT(pokerdat_section, shape, 16);
AT(pokerdat_section, name, 80);
AT(pokerdat_spot, players, 12);
AT(pokerdat_spot, board_size, 28);
AT(pokerdat_spot, trials, 40);
AT(pokerdat_odds, deals, 320);
_Static_assert(sizeof(pokerdat_section) == 152, "sections are listed end to end");
