import pytest

from tactful.core.progress import quiet

torch = pytest.importorskip("torch")

from tactful.runtimes.gedi.adapters import Adapter  # noqa: E402
from tactful.runtimes.gedi.discriminators import Discriminators, Posteriors  # noqa: E402
from tactful.runtimes.gedi.network import Network  # noqa: E402
from tactful.runtimes.gedi.prompts import answer_tokens  # noqa: E402
from training.gedi import discriminator  # noqa: E402


def test_two_steps_of_the_recipe_give_a_discriminator_that_prefers_its_class(gedi_downloads, tmp_path):
    classes = (["wonderful news", "wonderful day"] * 20, ["dreadful news", "dreadful day"] * 20)
    base, path = gedi_downloads / "distilgpt2", tmp_path / "joy.safetensors"
    discriminator.train(Network(base), "joy", classes, 2, quiet).write(path)
    network = Network(base)
    firsts = torch.tensor([[answer_tokens(network, texts[0])[0] for texts in classes]])
    with torch.no_grad():
        [[[wanted, opposite]]] = Posteriors(Discriminators(network), [Adapter.read(path)], 1).log_q(firsts).exp()
    assert wanted > 0.5 > opposite
