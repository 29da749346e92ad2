"""The C kernels: AVX2 where the processor has it, and portable C."""

from __future__ import annotations

from ._native import Tables, has_avx2, largest
from .kernel import Kernel
from .layouts import LAYOUTS, Layout


class CKernel(Tables, Kernel):
    def __init__(self, layout: Layout, forced: str | None) -> None:
        if forced == "avx2" and not has_avx2():
            raise ValueError("POKERDAT_KERNEL is 'avx2', which this processor or build lacks")
        self.name = forced or ("avx2" if has_avx2() else "portable")
        Kernel.__init__(self, layout)
        parts = layout.all_parts(largest)
        kind = (*LAYOUTS, "omaha").index(layout.name)
        Tables.__init__(self, kind, layout.rank_mask, layout.flush_size, self.name == "avx2", parts)
