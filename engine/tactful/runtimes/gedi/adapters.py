"""The small weights that turn a base into a generator or a discriminator, and their files."""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from tactful.core.errors import BadModel
from tactful.files.writers import whole_file

_VERSION = 1


@dataclass(frozen=True)
class Adapter:
    # "reply", "rewrite", or a discriminator's attribute.
    role: str
    base: str
    # Of the base's weights, since an adapter fits any model of the same shape and silently ruins all but one.
    fingerprint: str
    tensors: dict[str, torch.Tensor]

    @classmethod
    def read(cls, path: Path) -> "Adapter":
        damaged = BadModel(f"{path} is damaged, or is not an adapter made by `tactful tune`. Tune a new one.")
        try:
            with safe_open(path, "pt") as file:
                about, names = file.metadata() or {}, file.keys()
                if int(about["tactful.adapter"]) > _VERSION:
                    raise BadModel(f"{path} was made by a newer Tactful. Update Tactful to use it.")
                tensors = {name: file.get_tensor(name).float() for name in names}
            adapter = cls(about["role"], about["base"], about["fingerprint"], tensors)
        except (SafetensorError, KeyError, ValueError):
            raise damaged from None
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise damaged
        return adapter

    def write(self, path: Path) -> None:
        about = {"role": self.role, "base": self.base, "fingerprint": self.fingerprint}
        halves = {name: tensor.detach().half().cpu().contiguous() for name, tensor in self.tensors.items()}
        # The file is private, since weights tuned on someone's pairs can give their text away.
        with whole_file(path) as partial:
            partial.write_bytes(save(halves, about | {"tactful.adapter": str(_VERSION)}))
