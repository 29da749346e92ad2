/* The header's released place, for a checkout. A wheel has the header itself here. */
#include "../../core/pokerdat.h"
