"""Where networks run, in what precision, and from what random state."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bfloat16() -> bool:
    """Whether the hardware multiplies bfloat16 itself. Emulating it is slower than float32."""
    if best_device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Older releases of torch cannot say.
    abilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))


def precision(mixed: bool) -> torch.autocast:
    """Inside the block, multiply in bfloat16 if that is wished for and the hardware has it."""
    return torch.autocast(best_device().type, torch.bfloat16, enabled=mixed and has_fast_bfloat16())


def random_state() -> torch.Tensor:
    """The state of the generator that dropout draws from."""
    return torch.cuda.get_rng_state() if best_device().type == "cuda" else torch.get_rng_state()


def set_random_state(state: torch.Tensor) -> None:
    (torch.cuda.set_rng_state if best_device().type == "cuda" else torch.set_rng_state)(state)


def to_tensor(array: NDArray[Any]) -> torch.Tensor:
    return torch.tensor(np.ascontiguousarray(array), device=best_device())


def to_array(tensor: torch.Tensor) -> NDArray[Any]:
    return tensor.detach().cpu().numpy()


@contextmanager
def seeded(*seeds: int) -> Iterator[None]:
    """Fix torch's random numbers inside the block, and leave the caller's as they were."""
    seed = int(np.random.SeedSequence(seeds).generate_state(1)[0])
    cards = [torch.cuda.current_device()] if best_device().type == "cuda" else []
    with torch.random.fork_rng(cards):
        torch.default_generator.manual_seed(seed)
        if cards:
            torch.cuda.manual_seed(seed)
        yield
