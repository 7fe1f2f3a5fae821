"""Train in bfloat16 where the CPU has instructions for it. Elsewhere it would be slower than float32."""

import torch

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
FAST_TYPE = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
# The fused kernel's backward pass is slow in bfloat16 on a CPU.
ATTENTION = "eager"


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16)
