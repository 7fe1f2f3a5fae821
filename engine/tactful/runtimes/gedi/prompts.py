"""What the generator reads, in training and in use: the text, end-of-text, and then its answer."""

from tactful.core.generation import Task
from tactful.runtimes.gedi.network import END, Network

_CUES: dict[Task, str] = {"reply": "", "light": "Without the insults:", "polite": "Said politely:"}
_LONGEST_TOKENS = 256


def role_of(task: Task) -> str:
    return "reply" if task == "reply" else "rewrite"


def prompt_tokens(network: Network, task: Task, text: str) -> list[int]:
    return [*_plain(network, text), END, *network.tokenize(_CUES[task])]


def answer_tokens(network: Network, answer: str) -> list[int]:
    return [*_plain(network, answer), END]


def _plain(network: Network, text: str) -> list[int]:
    """With a space in front, a first word is the same token as anywhere else, and so is easy to copy."""
    return network.tokenize(" " + " ".join(text[: 20 * _LONGEST_TOKENS].split()))[:_LONGEST_TOKENS]
